/* The gates, norms and mixers around the residual streams of recent language models. */
#include "operators.h"

static occ_value *product(occ_node *node, occ_value *x, occ_value *factor) {
    if (!factor)
        return x;
    occ_require_broadcast(node, factor, occ_shape_of(x));
    return occ_build(node, "Mul", 14, x, factor);
}

static void set_like_input(occ_node *node, int position, occ_value *y) {
    occ_value *x = occ_input(node, 0);
    set_result(node, position, occ_reshaped(node, y, occ_shape_of(x)), occ_type_of(x));
}

/* Over the last axis. */
static occ_value *unit_rms(occ_node *node, occ_value *x) {
    const char *op =
        occ_format(node, "RMSNormalization<epsilon = %.9g>", occ_attr_float(node, "epsilon"));
    return occ_build(node, op, 23, x, number_like(node, x, 1));
}

/* Cuts the last axis into `count` parts of `width`. */
static occ_value *in_parts(occ_node *node, occ_value *x, occ_expr *count, occ_expr *width) {
    expect_width(node, "the input", x, occ_mul(count, width));
    return occ_reshaped(node, x, occ_join(occ_with(occ_shape_of(x), -1, count), OCC_AXES(width)));
}

static occ_expr *width_of(occ_node *node, const occ_value *x) {
    if (occ_rank(x) == 0)
        occ_refuse(node, "%s must not be a scalar", occ_describe(x));
    return occ_dim(x, -1);
}

/* Narrow floats are rounded at each stage, as the schema says. */
void gated_add(occ_node *node) {
    expect_omitted(node, 3, "gate_weight");
    occ_value *gated = product(node, occ_input(node, 1), occ_input(node, 2));
    occ_set_output(node, 0, plus(node, occ_input(node, 0), gated));
}

void scaled_silu(occ_node *node) {
    occ_value *x = wide_input(node, 0), *scale = wide_input(node, 1);
    x = scale ? product(node, x, occ_fill(node, (occ_shape){0}, occ_scalar(node, scale)))
              : times(node, x, occ_attr_float(node, "alpha"));
    occ_set_output(node, 0,
                   swish(node, occ_converted(node, x, occ_type_of(occ_input(node, 0))), 1));
}

void gated_rms_norm(occ_node *node) {
    enum { SIGMOID = 2 };
    occ_value *x = wide_input(node, 0), *scale = wide_input(node, 1), *gate = wide_input(node, 2);
    check_rank(node, "scale", scale, 1);
    check_shape(node, "gate", gate, occ_shape_of(x));
    occ_value *y =
        in_parts(node, x, occ_div(width_of(node, x), occ_count(scale)), occ_count(scale));
    y = occ_reshaped(node, product(node, unit_rms(node, y), scale), occ_shape_of(x));
    gate = occ_attr_choice(node, "activation", "silu|swish|sigmoid") == SIGMOID
               ? occ_build(node, "Sigmoid", 13, gate)
               : swish(node, gate, 1);
    set_like_input(node, 0, product(node, y, gate));
}

/* The first input as [..., branches, width]. */
static occ_value *branches_of(occ_node *node) {
    occ_value *x = wide_input(node, 0);
    if (occ_attr_int(node, "num_branches")) {
        occ_expr *count = size_attribute(node, "num_branches", 1);
        return in_parts(node, x, count, occ_div(width_of(node, x), count));
    }
    if (occ_rank(x) < 2)
        occ_refuse(node, "without num_branches the input needs at least rank 2, but is %s",
                   occ_describe(x));
    return x;
}

void branchwise_rms_norm(occ_node *node) {
    occ_value *x = branches_of(node), *scale = wide_input(node, 1);
    if (scale)
        scale = occ_reshaped(node, scale,
                             OCC_AXES(occ_div(occ_count(scale), occ_dim(x, -1)), occ_dim(x, -1)));
    set_like_input(node, 0, product(node, unit_rms(node, x), scale));
}

/* A gate for each branch of `x`, or for each element, with the rank of `x`. */
static occ_value *branch_gates(occ_node *node, occ_value *gates, const occ_value *x) {
    if (occ_rank(gates) == occ_rank(x) - 1)
        gates = in_parts(node, gates, occ_dim(x, -2), occ_div(occ_dim(gates, -1), occ_dim(x, -2)));
    check_rank(node, "the gates", gates, occ_rank(x));
    occ_require_broadcast(node, gates, occ_shape_of(x));
    return gates;
}

static occ_shape without_branches(const occ_value *x) {
    return occ_with(occ_part(occ_shape_of(x), 0, occ_rank(x) - 1), -1, occ_dim(x, -1));
}

void hyper_connection_pre_mix(occ_node *node) {
    occ_value *x = branches_of(node);
    occ_value *gated = product(node, x, branch_gates(node, wide_input(node, 1), x));
    occ_value *axis = occ_vector(node, OCC_INT64, OCC_LIST(occ_expr *, occ_size(node, -2)));
    occ_value *y = occ_build(node, "ReduceSum<keepdims = 0>", 13, gated, axis);
    set_result(node, 0, times(node, y, occ_attr_float(node, "reduction_scale")),
               occ_type_of(occ_input(node, 0)));
}

/* `x` is shared by the branches of `streams`. */
static occ_value *for_all_branches(occ_node *node, const char *name, occ_value *x,
                                   const occ_value *streams) {
    check_shape(node, name, x, without_branches(streams));
    return occ_reshaped(node, x, occ_with(occ_shape_of(streams), -2, occ_size(node, 1)));
}

void hyper_connection_post_mix(occ_node *node) {
    occ_value *x = branches_of(node), *mix = wide_input(node, 3);
    occ_value *block = for_all_branches(node, "block_output", wide_input(node, 1), x);
    occ_value *added =
        occ_build(node, "Mul", 14, branch_gates(node, wide_input(node, 2), x), block);
    if (mix) {
        int rank = occ_rank(x), order[OCC_MAX_RANK];
        check_shape(node, "stream_mix", mix, occ_with(occ_shape_of(x), -1, occ_dim(x, -2)));
        for (int axis = 0; axis < rank; axis++)
            order[axis] = axis < rank - 2 ? axis : 2 * rank - 3 - axis;
        x = occ_build(node, "MatMul", 13, occ_transposed(node, mix, order), x);
    }
    set_like_input(node, 0, plus(node, x, added));
}

void engram_gate(occ_node *node) {
    enum { KEY, QUERY, VALUE, KEY_SCALE, QUERY_SCALE, OUTPUT_SCALE };
    occ_value *key = wide_input(node, KEY), *query = wide_input(node, QUERY);
    check_rank(node, "key", key, 4);
    check_shape(node, "query", query, occ_shape_of(key));
    key = product(node, unit_rms(node, key), wide_input(node, KEY_SCALE));
    query = product(node, unit_rms(node, query), wide_input(node, QUERY_SCALE));

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(key), 3, occ_size(node, 1)));
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(key, 3))),
              from = occ_with(at, 3, over.at[0]);
    occ_expr *dot = occ_div(occ_sum(over, occ_mul(occ_load(key, from), occ_load(query, from))),
                            occ_sqrt(occ_cast(occ_dim(key, 3), OCC_FLOAT)));
    occ_expr *root = occ_sqrt(occ_max(occ_abs(dot), occ_like(dot, 1e-6)));
    root = occ_select(occ_less(dot, occ_like(dot, 0)), occ_neg(root),
                      occ_select(occ_equals(dot, 0), dot, root));
    occ_value *gate = occ_build(node, "Sigmoid", 13, occ_formula(node, at, root));
    occ_value *y = occ_build(node, "Mul", 14, gate,
                             for_all_branches(node, "value", wide_input(node, VALUE), key));
    set_like_input(node, 0, y);
    if (occ_wants_output(node, 1) && !occ_input(node, OUTPUT_SCALE))
        occ_refuse(node, "the output gated_value_normed needs the input conv_norm_scale");
    set_like_input(node, 1, product(node, unit_rms(node, y), wide_input(node, OUTPUT_SCALE)));
}
