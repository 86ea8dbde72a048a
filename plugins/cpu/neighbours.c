#include "neighbours.h"

#include <float.h>
#include <math.h>

#include <onnxcc/kit/patterns.h>

static bool changes_nothing(const occ_node *node) {
    return occ_is_op(node, "Identity") ||
           (occ_is_op(node, "Cast") &&
            occ_type_of(occ_input(node, 0)) == occ_type_of(occ_output(node, 0)));
}

static occ_value *last_alias(occ_value *x) {
    for (occ_node *reader; (reader = occ_only_reader(x)) && changes_nothing(reader);)
        x = occ_output(reader, 0);
    return x;
}

occ_node *followed_by(occ_value *x, const char *op) {
    occ_node *reader = occ_only_reader(last_alias(x));
    return reader && occ_is_op(reader, op) ? reader : NULL;
}

bool has_operand(const occ_node *node, int position, occ_value *x) {
    return occ_input(node, position) == last_alias(x);
}

occ_value *other_operand(const occ_node *node, occ_value *x) {
    bool is_first = has_operand(node, 0, x);
    return is_first == has_operand(node, 1, x) ? NULL : occ_input(node, is_first);
}

bool is_number(occ_value *x, double *number) {
    return x && occ_is(occ_count(x), 1) && occ_is_constant(x) &&
           occ_known_real(occ_element(x, 0), number);
}

bool is_row(const occ_value *x, occ_expr *columns) {
    return x && occ_rank(x) > 0 && occ_dim(x, -1) == columns && occ_count(x) == columns;
}

bool same_shape(const occ_value *a, const occ_value *b) {
    bool same = occ_rank(a) == occ_rank(b);
    for (int axis = 0; same && axis < occ_rank(a); axis++)
        same = occ_dim(a, axis) == occ_dim(b, axis);
    return same;
}

clamp no_clamp(occ_value *y) {
    return (clamp){y, -INFINITY, INFINITY};
}

clamp clamp_after(occ_value *y) {
    if (occ_type_of(y) != OCC_FLOAT)
        return no_clamp(y);
    occ_node *relu = followed_by(y, "Relu"), *clip = followed_by(y, "Clip");
    if (relu)
        return (clamp){occ_output(relu, 0), 0, INFINITY};
    clamp found = {clip ? occ_output(clip, 0) : y, -FLT_MAX, FLT_MAX};
    return clip && read_clip_bounds(clip, &found.low, &found.high) ? found : no_clamp(y);
}

occ_value *silu_after(occ_value *y) {
    occ_node *sigmoid = occ_reader(y, 0), *mul = occ_reader(y, 1);
    bool is_silu = occ_is_op(sigmoid, "Sigmoid") && occ_is_op(mul, "Mul") && !occ_reader(y, 2) &&
                   occ_only_reader(occ_output(sigmoid, 0)) == mul;
    return is_silu ? occ_output(mul, 0) : NULL;
}

bool is_row_softmax(occ_node *node) {
    int64_t axis = occ_attr_int(node, "axis");
    return axis == -1 || axis == occ_rank(occ_input(node, 0)) - 1;
}
