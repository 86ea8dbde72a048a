#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

typedef struct {
    occ_expr *loss, *weight; /* both 0 for a target that is ignored */
} sample;

static sample sample_at(occ_node *node, occ_index at) {
    occ_value *x = occ_input(node, 0), *weights = occ_input(node, 2);
    occ_expr *target = occ_cast(occ_load(occ_input(node, 1), at), OCC_INT64),
             *chosen = occ_checked(target, occ_dim(x, 1));
    occ_expr *is_ignored = occ_has_attr(node, "ignore_index")
                               ? occ_equals(target, occ_attr_int(node, "ignore_index"))
                               : occ_integer(node, OCC_BOOL, 0);
    occ_expr *score = occ_load(x, occ_join(OCC_AXES(at.at[0], chosen), occ_part(at, 1, at.rank))),
             *zero = occ_like(score, 0);
    occ_expr *weight = weights ? occ_load(weights, OCC_AXES(chosen)) : occ_like(score, 1);
    return (sample){occ_select(is_ignored, zero, occ_mul(occ_neg(score), weight)),
                    occ_select(is_ignored, zero, weight)};
}

static void negative_log_likelihood_loss(occ_node *node) {
    enum { NONE, SUM, MEAN };
    occ_value *x = occ_input(node, 0);
    check_least_rank(node, "input", x, 2);
    occ_shape samples =
        occ_join(OCC_AXES(occ_dim(x, 0)), occ_part(occ_shape_of(x), 2, occ_rank(x)));
    check_shape(node, "the targets", occ_input(node, 1), samples);
    check_shape(node, "the weights", occ_input(node, 2), OCC_AXES(occ_dim(x, 1)));

    int reduction = occ_attr_choice(node, "reduction", "none|sum|mean");
    occ_index at = occ_index_over(node, samples), again = occ_index_over(node, samples);
    occ_expr *loss = sample_at(node, at).loss;
    if (reduction != NONE)
        loss = occ_sum(at, loss);
    if (reduction == MEAN)
        loss = occ_div(loss, occ_sum(again, sample_at(node, again).weight));
    occ_set_output(node, 0, occ_formula(node, reduction == NONE ? at : (occ_index){0}, loss));
}

OCC_PLUGIN({.schema = &onnx_NegativeLogLikelihoodLoss,
            .since = 12,
            .define = negative_log_likelihood_loss})
