#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* `x` is grouped, but a modifier sees every query head on one axis. */
static occ_value *modified(occ_node *node, const char *name, occ_value *x) {
    if (!occ_has_attr(node, name))
        return x;
    const occ_graph *modifier = occ_attr_graph(node, name);
    if (occ_graph_input_count(modifier) != 1 || occ_graph_output_count(modifier) != 1)
        occ_refuse(node, "%s must have one input and one output", name);
    occ_value *given = ungrouped(node, x), *result = NULL;
    occ_expand(node, modifier, &given, &result);
    check_shape(node, occ_format(node, "the result of %s", name), result, occ_shape_of(given));
    if (occ_type_of(result) != occ_type_of(x))
        occ_refuse(node, "%s must give %s, but gives %s", name, occ_type_name(occ_type_of(x)),
                   occ_describe(result));
    return occ_reshaped(node, result, occ_shape_of(x));
}

static void flex_attention(occ_node *node) {
    occ_value *q = working_input(node, 0), *k = working_input(node, 1), *v = working_input(node, 2);
    check_attention(node, q, k, v);
    occ_value *scores =
        occ_converted(node, attention_scores(node, q, k), softmax_precision(node, occ_type_of(q)));
    occ_value *weights = modified(
        node, "prob_mod", occ_build(node, "Softmax", 13, modified(node, "score_mod", scores)));
    occ_value *y = occ_build(node, "MatMul", 13, occ_converted(node, weights, occ_type_of(v)),
                             grouped(node, v, q, k));
    set_rounded_output(node, 0, ungrouped(node, y));
}

OCC_PLUGIN({.schema = &preview_FlexAttention, .since = 1, .define = flex_attention})
