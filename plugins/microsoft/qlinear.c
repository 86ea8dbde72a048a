/* Operators from codes to codes, as DequantizeLinear, a standard operator and QuantizeLinear. That
 * is the form which the integer pipeline looks for. */
#include <inttypes.h>

#include "operators.h"

static void convert(occ_node *node, const char *op) {
    op = occ_format(node, "%s<axis = %" PRId64 ">", op, occ_attr_int(node, "axis"));
    occ_set_output(
        node, 0,
        occ_build(node, op, 21, occ_input(node, 0), occ_input(node, 1), occ_input(node, 2)));
}

void quantise(occ_node *node) {
    convert(node, "QuantizeLinear");
}

void dequantise(occ_node *node) {
    convert(node, "DequantizeLinear");
}

/* `op` on `x`, with the one scale at input `position` and the zero point after it. */
static occ_value *recoded(occ_node *node, const char *op, occ_value *x, int position,
                          occ_type type) {
    occ_value *scale = occ_input(node, position), *zero_point = occ_input(node, position + 1);
    occ_expr *zero = zero_point ? occ_scalar(node, zero_point) : occ_integer(node, type, 0);
    scale = occ_fill(node, (occ_shape){0}, occ_scalar(node, scale));
    return occ_build(node, op, 13, x, scale, occ_fill(node, (occ_shape){0}, zero));
}

static occ_value *real_of(occ_node *node, occ_value *codes, int scale) {
    return recoded(node, "DequantizeLinear", codes, scale, occ_type_of(codes));
}

static occ_value *real_input(occ_node *node, int position) {
    return real_of(node, occ_input(node, position), position + 1);
}

static occ_value *codes_of(occ_node *node, occ_value *y, int scale, const occ_value *like) {
    return recoded(node, "QuantizeLinear", y, scale, occ_type_of(like));
}

static occ_value *through(occ_node *node, const char *op, int opset, occ_value *x) {
    return codes_of(node, occ_build(node, op, opset, real_of(node, x, 1)), 3, x);
}

static void unary(occ_node *node, const char *op, int opset) {
    occ_set_output(node, 0, through(node, op, opset, occ_input(node, 0)));
}

static void binary(occ_node *node, const char *op) {
    occ_value *a = real_input(node, 0), *b = real_input(node, 3);
    occ_set_output(node, 0, codes_of(node, occ_build(node, op, 14, a, b), 6, occ_input(node, 0)));
}

void qlinear_add(occ_node *node) {
    binary(node, "Add");
}

void qlinear_mul(occ_node *node) {
    binary(node, "Mul");
}

void qlinear_sigmoid(occ_node *node) {
    unary(node, "Sigmoid", 13);
}

void qlinear_leaky_relu(occ_node *node) {
    unary(node, occ_format(node, "LeakyRelu<alpha = %.9g>", occ_attr_float(node, "alpha")), 16);
}

void qlinear_softmax(occ_node *node) {
    int64_t axis = occ_attr_int_or(node, "axis", -1);
    unary(node, occ_format(node, "Softmax<axis = %" PRId64 ">", axis),
          occ_attr_int(node, "opset") < 13 ? 11 : 13);
}

void qlinear_reduce_mean(occ_node *node) {
    const char *op =
        occ_format(node, "ReduceMean<keepdims = %d>", !!occ_attr_int(node, "keepdims"));
    occ_value *y = occ_build(node, op, 18, real_input(node, 0), occ_attr_constant(node, "axes"));
    occ_set_output(node, 0, codes_of(node, y, 3, occ_input(node, 0)));
}

void qlinear_where(occ_node *node) {
    occ_value *yes = real_input(node, 1), *no = real_input(node, 4);
    occ_value *y = occ_build(node, "Where", 16, occ_input(node, 0), yes, no);
    occ_set_output(node, 0, codes_of(node, y, 7, occ_input(node, 1)));
}

void qlinear_concat(occ_node *node) {
    enum { FIRST = 2, EACH = 3 };
    int count = (occ_input_count(node) - FIRST) / EACH;
    if (occ_input_count(node) != FIRST + EACH * count)
        occ_refuse(node, "each part needs three inputs: codes, a scale and a zero point");
    occ_value **parts = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++)
        parts[i] = real_input(node, FIRST + EACH * i);
    const char *op = occ_format(node, "Concat<axis = %" PRId64 ">", occ_attr_int(node, "axis"));
    occ_value *y = occ_output(occ_build_node(node, op, 13, 1, count, parts), 0);
    occ_set_output(node, 0, codes_of(node, y, 0, occ_input(node, 1)));
}

/* Images ----------------------------------------------------------------------------------------
 */

/* Moves the channels to where the standard has them, or back. An operator without the attribute
 * always has them last. */
static occ_value *channels_moved(occ_node *node, occ_value *x, bool to_front) {
    int rank = occ_rank(x), order[OCC_MAX_RANK] = {0};
    if (!occ_attr_int_or(node, "channels_last", 1) || rank < 3)
        return x;
    for (int axis = 1; axis < rank; axis++) {
        int next = axis == rank - 1 ? 1 : axis + 1;
        order[to_front ? next : axis] = to_front ? axis : next;
    }
    return occ_transposed(node, x, order);
}

static occ_value *input_image(occ_node *node) {
    return channels_moved(node, occ_input(node, 0), true);
}

static void set_image(occ_node *node, occ_value *y) {
    occ_set_output(node, 0, channels_moved(node, y, false));
}

void qlinear_average_pool(occ_node *node) {
    set_image(node, through(node, with_window(node, "AveragePool"), 19, input_image(node)));
}

void qlinear_global_average_pool(occ_node *node) {
    set_image(node, through(node, "GlobalAveragePool", 1, input_image(node)));
}

void nhwc_max_pool(occ_node *node) {
    set_image(node, occ_build(node, with_window(node, "MaxPool"), 12, input_image(node)));
}

void qlinear_conv(occ_node *node) {
    enum { INPUTS = 9 };
    occ_value *inputs[INPUTS] = {input_image(node)};
    for (int i = 1; i < INPUTS; i++)
        inputs[i] = occ_input(node, i);
    occ_node *conv = occ_build_node(node, with_window(node, "QLinearConv"), 10, 1, INPUTS, inputs);
    set_image(node, occ_output(conv, 0));
}
