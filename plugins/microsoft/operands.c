#include "operands.h"

#include <inttypes.h>

void expect_width(occ_node *node, const char *name, const occ_value *x, occ_expr *width) {
    occ_require(
        node, occ_rank(x) ? occ_equal(occ_dim(x, -1), width) : occ_integer(node, OCC_BOOL, 0),
        "%s must have a last axis of %s, but is %s", name, occ_show(width), occ_describe(x));
}

void expect_omitted(occ_node *node, int position, const char *name) {
    if (occ_input(node, position))
        occ_decline(node, "the input %s is not supported", name);
}

void expect_setting(occ_node *node, const char *name, int64_t supported) {
    int64_t given = occ_attr_int_or(node, name, supported);
    if (given != supported)
        occ_decline(node, "%s is %" PRId64 ", but only %" PRId64 " is supported", name, given,
                    supported);
}

occ_value *wide_input(occ_node *node, int position) {
    occ_value *x = occ_input(node, position);
    bool is_narrow = x && (occ_type_of(x) == OCC_FLOAT16 || occ_type_of(x) == OCC_BFLOAT16);
    return is_narrow ? occ_build(node, "Cast<to = 1>", 13, x) : x;
}

void set_result(occ_node *node, int position, occ_value *y, occ_type type) {
    occ_set_output(node, position, occ_type_of(y) == type ? y : occ_converted(node, y, type));
}

occ_value *number_like(occ_node *node, const occ_value *x, double number) {
    return occ_fill(node, (occ_shape){0}, occ_real(node, occ_type_of(x), number));
}

occ_value *plus(occ_node *node, occ_value *x, occ_value *term) {
    if (!term)
        return x;
    occ_require_broadcast(node, term, occ_shape_of(x));
    return occ_build(node, "Add", 14, x, term);
}

occ_value *times(occ_node *node, occ_value *x, double factor) {
    return factor == 1 ? x : occ_build(node, "Mul", 14, x, number_like(node, x, factor));
}

occ_value *swish(occ_node *node, occ_value *x, double alpha) {
    return occ_build(node, "Mul", 14, x, occ_build(node, "Sigmoid", 13, times(node, x, alpha)));
}

occ_value *flattened(occ_node *node, occ_value *x) {
    return occ_reshaped(node, x, OCC_AXES(occ_count(x)));
}

occ_value *slice_of(occ_node *node, occ_value *x, int axis, occ_expr *first, occ_expr *count) {
    if (!x)
        return NULL;
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, count));
    return occ_formula(node, at, occ_load(x, occ_with(at, axis, occ_add(at.at[axis], first))));
}

static occ_shape with_new_axis(occ_shape shape, int axis, occ_expr *added) {
    return occ_join(occ_join(occ_part(shape, 0, axis), OCC_AXES(added)),
                    occ_part(shape, axis, shape.rank));
}

occ_value *layer_of(occ_node *node, occ_value *x, int axis, int place) {
    if (!x)
        return NULL;
    occ_shape shape = occ_shape_of(x);
    occ_index at = occ_index_over(
        node, occ_join(occ_part(shape, 0, axis), occ_part(shape, axis + 1, shape.rank)));
    return occ_formula(node, at, occ_load(x, with_new_axis(at, axis, occ_size(node, place))));
}

occ_value *stacked(occ_node *node, int axis, int count, occ_value *const layers[]) {
    occ_shape shape = occ_shape_of(layers[0]);
    occ_value *y =
        occ_tensor(node, occ_type_of(layers[0]), with_new_axis(shape, axis, occ_size(node, count)));
    for (int i = 0; i < count; i++) {
        occ_index at = occ_index_over(node, shape);
        occ_assign(node, at, y, with_new_axis(at, axis, occ_size(node, i)),
                   occ_load(layers[i], at));
    }
    return y;
}

static const char *listed(occ_node *node, const char *name) {
    occ_ints list = occ_attr_ints(node, name);
    if (list.count > 2 * OCC_MAX_RANK)
        occ_refuse(node, "%s has %d entries, more than any tensor has sides", name, list.count);
    const char *text = "";
    for (int i = 0; i < list.count; i++)
        text = occ_format(node, "%s%s%" PRId64, text, i ? ", " : "", list.at[i]);
    return text;
}

const char *with_window(occ_node *node, const char *op) {
    static const char *const lists[] = {"dilations", "kernel_shape", "output_padding",
                                        "pads",      "strides",      NULL};
    static const char *const numbers[] = {"ceil_mode", "count_include_pad", "group", NULL};
    occ_attr_choice(node, "auto_pad", "NOTSET|SAME_UPPER|SAME_LOWER|VALID");
    const char *text =
        occ_format(node, "%s<auto_pad = \"%s\"", op, occ_attr_string(node, "auto_pad"));
    for (const char *const *name = lists; *name; name++)
        if (occ_attr_ints(node, *name).count)
            text = occ_format(node, "%s, %s = [%s]", text, *name, listed(node, *name));
    for (const char *const *name = numbers; *name; name++)
        if (occ_has_attr(node, *name))
            text = occ_format(node, "%s, %s = %" PRId64, text, *name, occ_attr_int(node, *name));
    return occ_format(node, "%s>", text);
}

quantised quantised_dynamically(occ_node *node, occ_value *x) {
    occ_node *made = occ_build_node(node, "DynamicQuantizeLinear", 11, 3, 1, &x);
    return (quantised){occ_output(made, 0), occ_output(made, 1), occ_output(made, 2)};
}

occ_value *real_product(occ_node *node, quantised a, quantised b) {
    occ_value *sums =
        occ_build(node, "MatMulInteger", 10, a.codes, b.codes, a.zero_point, b.zero_point);
    occ_value *scale = occ_build(node, "Mul", 14, a.scale, b.scale);
    if (occ_is(occ_count(scale), 1))
        scale = occ_reshaped(node, scale, (occ_shape){0});
    occ_require_broadcast(node, scale, occ_shape_of(sums));
    return occ_build(node, "Mul", 14, occ_build(node, "Cast<to = 1>", 13, sums), scale);
}
