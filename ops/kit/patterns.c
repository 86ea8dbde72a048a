#include <onnxcc/kit/patterns.h>

#include <math.h>

#include <onnxcc/fusion.h>

bool flips_matrix(occ_node *node) {
    if (!occ_is_op(node, "Transpose") || occ_rank(occ_input(node, 0)) != 2)
        return false;
    occ_ints order = occ_attr_ints(node, "perm");
    return order.count == 0 || order.at[0] == 1;
}

/* Before opset 11, the bounds were attributes. */
static bool read_bound(occ_node *clip, int position, const char *name, double *bound) {
    *bound = occ_attr_float_or(clip, name, *bound);
    occ_value *given = occ_input(clip, position);
    return (!given || occ_known_real(occ_element(given, 0), bound)) && !isnan(*bound);
}

bool read_clip_bounds(occ_node *clip, double *low, double *high) {
    return read_bound(clip, 1, "min", low) && read_bound(clip, 2, "max", high);
}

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

bool is_row_of(const occ_value *x, occ_expr *columns) {
    return x && occ_rank(x) > 0 && occ_dim(x, -1) == columns && occ_count(x) == columns;
}

bool same_shape(const occ_value *a, const occ_value *b) {
    bool same = occ_rank(a) == occ_rank(b);
    for (int axis = 0; same && axis < occ_rank(a); axis++)
        same = occ_dim(a, axis) == occ_dim(b, axis);
    return same;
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
