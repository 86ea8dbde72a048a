/* Activations and the layers that end in one, taken apart so that a target can fuse them its way.
 */
#include "activations.h"
#include "operators.h"

static void set_only_result(occ_node *node, occ_value *y) {
    set_result(node, 0, y, occ_type_of(occ_input(node, 0)));
}

static occ_value *biased_input(occ_node *node) {
    occ_value *x = wide_input(node, 0);
    return plus(node, x, wide_input(node, 1));
}

void gelu(occ_node *node) {
    set_only_result(node, occ_build(node, "Gelu", 20, biased_input(node)));
}

void fast_gelu(occ_node *node) {
    set_only_result(node, occ_build(node, "Gelu<approximate = \"tanh\">", 20, biased_input(node)));
}

void quick_gelu(occ_node *node) {
    set_only_result(node, swish(node, wide_input(node, 0), occ_attr_float(node, "alpha")));
}

static occ_value *after_conv(occ_node *node, occ_value *y) {
    enum { RELU, TANH, SIGMOID, HARD_SWISH, LEAKY_RELU, HARD_SIGMOID, CLIP };
    int kind = occ_attr_choice(node, "activation",
                               "Relu|Tanh|Sigmoid|HardSwish|LeakyRelu|HardSigmoid|Clip");
    const char *op = occ_attr_string(node, "activation");
    occ_floats given = occ_attr_floats(node, "activation_params");
    int needed = kind < LEAKY_RELU ? 0 : kind == LEAKY_RELU ? 1 : 2;
    if (needed && given.count != needed)
        occ_refuse(node, "%s needs %d activation_params, but has %d", op, needed, given.count);
    if (kind == CLIP) {
        occ_value *low = number_like(node, y, given.at[0]);
        return occ_build(node, op, 13, y, low, number_like(node, y, given.at[1]));
    }
    if (kind == LEAKY_RELU)
        op = occ_format(node, "%s<alpha = %.9g>", op, given.at[0]);
    if (kind == HARD_SIGMOID)
        op = occ_format(node, "%s<alpha = %.9g, beta = %.9g>", op, given.at[0], given.at[1]);
    return occ_build(node, op, 14, y);
}

void fused_conv(occ_node *node) {
    occ_value *y = occ_build(node, with_window(node, "Conv"), 22, occ_input(node, 0),
                             occ_input(node, 1), occ_input(node, 2));
    y = plus(node, y, occ_input(node, 3));
    occ_set_output(node, 0, occ_has_attr(node, "activation") ? after_conv(node, y) : y);
}

static double own_parameter(occ_node *node, void *state, const char *name, double fallback) {
    (void)state;
    return occ_attr_float_or(node, occ_format(node, "activation_%s", name), fallback);
}

static occ_value *after_gemm(occ_node *node, occ_value *y) {
    activation named =
        activation_named(node, occ_attr_string(node, "activation"), own_parameter, NULL);
    return occ_build(node, named.op, named.opset, y);
}

void fused_gemm(occ_node *node) {
    const char *op = occ_format(node, "Gemm<alpha = %.9g, beta = %.9g, transA = %d, transB = %d>",
                                occ_attr_float(node, "alpha"), occ_attr_float(node, "beta"),
                                !!occ_attr_int(node, "transA"), !!occ_attr_int(node, "transB"));
    occ_value *y =
        occ_build(node, op, 13, occ_input(node, 0), occ_input(node, 1), occ_input(node, 2));
    occ_set_output(node, 0, occ_has_attr(node, "activation") ? after_gemm(node, y) : y);
}

/* With `rows_first`, the rows come before the batch's axes. */
static occ_value *as_matrices(occ_node *node, int position, const char *flip,
                              const char *rows_first) {
    occ_value *x = wide_input(node, position);
    int rank = occ_rank(x), order[OCC_MAX_RANK];
    bool flips = occ_attr_int(node, flip), moves = occ_attr_int_or(node, rows_first, 0);
    if (rank < 2 || !(flips || moves))
        return x;
    for (int axis = 0; axis < rank - 2; axis++)
        order[axis] = axis + moves;
    order[rank - 2 + flips] = moves ? 0 : rank - 2;
    order[rank - 1 - flips] = rank - 1;
    return occ_transposed(node, x, order);
}

void fused_matmul(occ_node *node) {
    occ_value *a = as_matrices(node, 0, "transA", "transBatchA");
    occ_value *b = as_matrices(node, 1, "transB", "transBatchB");
    set_only_result(
        node, times(node, occ_build(node, "MatMul", 13, a, b), occ_attr_float(node, "alpha")));
}
