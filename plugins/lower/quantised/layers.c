/* Conv, Gemm and MatMul between codes, in their QDQ and their QOperator forms. */
#include <onnxcc/kit/patterns.h>
#include <onnxcc/kit/quantise.h>

#include "weights.h"

static occ_value *flipped(occ_node *node, occ_value *matrix) {
    return occ_transposed(node, matrix, (const int[]){1, 0});
}

/* `filter_axis` is 0, or 1 for a matrix. */
static layer_weights weights_behind(request asked, occ_node *node, occ_value *w, int filter_axis) {
    occ_node *source = occ_producer(w);
    bool is_shared = occ_reader(w, 1);
    if (flips_matrix(source)) {
        is_shared |= occ_reader(occ_input(source, 0), 1) != NULL;
        source = occ_producer(occ_input(source, 0));
        filter_axis = 1 - filter_axis;
    }
    if (!occ_is_op(source, "DequantizeLinear"))
        stay_in_float(asked, node, "its weights are not quantised");
    layer_weights found = {occ_input(source, 0),
                           occ_input(source, 1),
                           occ_input(source, 2),
                           1,
                           NULL,
                           1,
                           is_shared || occ_reader(occ_input(source, 0), 1)};
    int64_t rank = occ_rank(w), axis = occ_attr_int_or(source, "axis", 0);
    if (!occ_is(occ_count(found.scale), 1) &&
        (occ_attr_int_or(source, "block_size", 0) || (axis + rank) % rank != filter_axis))
        stay_in_float(asked, node, "its weights have more than a scale for each filter");
    found.codes = filter_axis ? flipped(node, found.codes) : found.codes;
    return found;
}

occ_value *encode_conv(occ_node *node, request asked) {
    layer_weights w = weights_behind(asked, node, occ_input(node, 1), 0);
    w.bias = occ_input(node, 2);
    return convolved(node, coded_operand(asked, node, 0), &w, asked);
}

static bool is_row(const occ_value *x) {
    return occ_rank(x) == 0 || occ_count(x) == occ_dim(x, -1);
}

occ_value *encode_gemm(occ_node *node, request asked) {
    layer_weights w =
        weights_behind(asked, node, occ_input(node, 1), !occ_attr_int(node, "transB"));
    w.gain = occ_attr_float(node, "alpha");
    w.bias = occ_input(node, 2);
    w.bias_gain = occ_attr_float(node, "beta");
    if (w.bias && !is_row(w.bias))
        stay_in_float(asked, node, "its bias differs from row to row");
    coded x = coded_operand(asked, node, 0);
    x.codes = occ_attr_int(node, "transA") ? flipped(node, x.codes) : x.codes;
    return multiplied(node, x, w, asked);
}

static bool is_weight_matrix(const occ_value *x) {
    return occ_is_constant(x) && occ_rank(x) == 2;
}

static occ_value *dense_layer(occ_node *matmul, occ_value *bias, request asked) {
    layer_weights w = weights_behind(asked, matmul, occ_input(matmul, 1), 1);
    w.bias = bias;
    return multiplied(matmul, coded_operand(asked, matmul, 0), w, asked);
}

static occ_value *product_of_codes(occ_node *node, coded a, coded b, request asked) {
    enum { DEEPEST = INT32_MAX / (255 * 255) };
    double factor = (double)a.coding.scale * b.coding.scale / asked.coding.scale;
    if (occ_target_of(node)->is_large)
        occ_decline(asked.root, "the float kernels are faster than a formula");
    if (!(factor < 256) || occ_estimate(occ_dim(a.codes, -1)) > DEEPEST || is_wide(a.coding.type) ||
        is_wide(b.coding.type))
        stay_in_float(asked, node, "its scales or its sums do not fit 32 bits");
    product_terms terms = matmul_terms(node, a.codes, b.codes);
    occ_expr *left = occ_plus(centred(occ_load(a.codes, terms.left), NULL), -a.coding.zero_point);
    occ_expr *right = occ_plus(centred(occ_load(b.codes, terms.right), NULL), -b.coding.zero_point);
    return occ_formula(
        node, terms.at,
        rescaled(result_for(asked), occ_sum(terms.over, occ_mul(left, right)), factor));
}

occ_value *encode_matmul(occ_node *node, request asked) {
    if (is_weight_matrix(occ_input(node, 1)))
        return dense_layer(node, NULL, asked);
    return product_of_codes(node, coded_operand(asked, node, 0), coded_operand(asked, node, 1),
                            asked);
}

occ_value *encode_biased_matmul(occ_node *node, request asked) {
    if (!occ_is_op(node, "Add"))
        return NULL;
    bool is_bias_first = occ_is_constant(occ_input(node, 0));
    occ_value *bias = occ_input(node, !is_bias_first), *product = occ_input(node, is_bias_first);
    occ_node *matmul = occ_producer(product);
    if (!occ_is_op(matmul, "MatMul") || occ_only_reader(product) != node ||
        !is_weight_matrix(occ_input(matmul, 1)) || !occ_is_constant(bias) || !is_row(bias) ||
        occ_rank(bias) > occ_rank(product) || occ_count(product) != occ_count(occ_output(node, 0)))
        return NULL;
    return dense_layer(matmul, bias, asked);
}

/* The QOperator forms -------------------------------------------------------------------------- */

enum {
    X = 0,
    W = 3,
    Y_SCALE = 6,
    Y_ZERO_POINT,
    BIAS
}; /* a scale and a zero point follow X and W */

typedef struct {
    coded x;
    layer_weights w;
    request asked;
} qlinear_operands;

static qlinear_operands operands_of(occ_node *node) {
    qlinear_operands found = {.x.codes = occ_input(node, X),
                              .w = {occ_input(node, W), occ_input(node, W + 1),
                                    occ_input(node, W + 2), 1, occ_input(node, BIAS), 1,
                                    occ_reader(occ_input(node, W), 1)}};
    occ_coding result;
    if (!read_coding(occ_input(node, X + 1), occ_input(node, X + 2), occ_type_of(found.x.codes),
                     &found.x.coding) ||
        !read_coding(occ_input(node, Y_SCALE), occ_input(node, Y_ZERO_POINT),
                     occ_type_of(occ_output(node, 0)), &result))
        stay_in_float((request){.root = node}, node, "it lacks 8-bit codes with constant scales");
    found.asked = request_for(node, result);
    return found;
}

void fuse_qlinear_conv(occ_node *node) {
    qlinear_operands in = operands_of(node);
    occ_replace(node, occ_output(node, 0), convolved(node, in.x, &in.w, in.asked));
}

void fuse_qlinear_matmul(occ_node *node) {
    qlinear_operands in = operands_of(node);
    occ_value *y = occ_output(node, 0);
    coded b = {.codes = in.w.codes};
    if (is_weight_matrix(b.codes)) {
        in.w.codes = flipped(node, b.codes);
        occ_replace(node, y, multiplied(node, in.x, in.w, in.asked));
    } else if (!read_coding(in.w.scale, in.w.zero_point, occ_type_of(b.codes), &b.coding)) {
        stay_in_float(in.asked, node, "it lacks 8-bit codes with constant scales");
    } else if (occ_target_of(node)->is_large) {
        occ_value *real =
            occ_build(node, "MatMul", 13, dequantised(node, in.x), dequantised(node, b));
        occ_replace(node, y, quantised_as(node, real, in.asked.coding));
    } else {
        occ_replace(node, y, product_of_codes(node, in.x, b, in.asked));
    }
}
