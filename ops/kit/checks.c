#include <onnxcc/kit/checks.h>

void check_rank(occ_node *node, const char *name, const occ_value *x, int rank) {
    if (x && occ_rank(x) != rank)
        occ_refuse(node, "%s must have rank %d, but is %s", name, rank, occ_describe(x));
}

void check_least_rank(occ_node *node, const char *name, const occ_value *x, int least) {
    if (x && occ_rank(x) < least)
        occ_refuse(node, "%s must have rank %d or more, but is %s", name, least, occ_describe(x));
}

void check_shape(occ_node *node, const char *name, const occ_value *x, occ_shape shape) {
    if (!x)
        return;
    occ_expr *fits = occ_integer(node, OCC_BOOL, occ_rank(x) == shape.rank);
    for (int axis = 0; axis < shape.rank && axis < occ_rank(x); axis++)
        fits = occ_and(fits, occ_equal(occ_dim(x, axis), shape.at[axis]));
    occ_require(node, fits, "%s must have the shape %s, but is %s", name,
                occ_show_shape(node, shape), occ_describe(x));
}

int64_t ranged_attribute(occ_node *node, const char *name, int64_t least, int64_t most) {
    int64_t value = occ_attr_int(node, name);
    if (value < least || value > most)
        occ_refuse(node, "%s is %lld, but must be from %lld to %lld", name, (long long)value,
                   (long long)least, (long long)most);
    return value;
}

bool flag_attribute_or(occ_node *node, const char *name, bool otherwise) {
    return occ_has_attr(node, name) ? ranged_attribute(node, name, 0, 1) : otherwise;
}

bool flag_attribute(occ_node *node, const char *name) {
    return flag_attribute_or(node, name, false);
}

occ_expr *size_attribute(occ_node *node, const char *name, int64_t least) {
    return occ_size(node, ranged_attribute(node, name, least, INT32_MAX));
}

void check_precision(occ_node *node, const char *name) {
    if (occ_has_attr(node, name) && !occ_is_float(occ_attr_type(node, name)))
        occ_refuse(node, "%s is %s, but must be a float type", name,
                   occ_type_name(occ_attr_type(node, name)));
}

occ_expr *scalar_operand(occ_node *node, const char *name, occ_value *x) {
    if (occ_rank(x) > 1)
        occ_refuse(node, "%s must be a scalar or a list of one, but is %s", name, occ_describe(x));
    return occ_scalar(node, x);
}

occ_expr *size_operand(occ_node *node, const char *name, occ_value *x, int64_t least) {
    occ_expr *size = occ_cast(scalar_operand(node, name, x), OCC_SIZE);
    occ_require(node, occ_less_equal(occ_size(node, least), size),
                "%s is %s, but must be at least %lld", name, occ_show(size), (long long)least);
    return size;
}

occ_expr *exact_quotient(occ_node *node, const char *total_name, occ_expr *total,
                         const char *parts_name, occ_expr *parts) {
    occ_require(node,
                occ_and(occ_less(occ_size(node, 0), parts), occ_equals(occ_mod(total, parts), 0)),
                "%s (%s) must be a multiple of %s (%s)", total_name, occ_show(total), parts_name,
                occ_show(parts));
    return occ_div(total, parts);
}

occ_expr *checked_from_end(occ_expr *index, occ_expr *extent) {
    return occ_checked(occ_from_end(index, extent), extent);
}

occ_shape shape_attribute(occ_node *node, const char *name) {
    occ_ints sizes = occ_attr_ints(node, name);
    occ_shape shape = {0};
    for (int axis = 0; axis < sizes.count; axis++) {
        if (sizes.at[axis] < 0 || sizes.at[axis] > INT32_MAX)
            occ_refuse(node, "%s has the value %lld, but each must be from 0 to %d", name,
                       (long long)sizes.at[axis], INT32_MAX);
        occ_append(&shape, occ_size(node, sizes.at[axis]));
    }
    return shape;
}

occ_type stated_type(occ_node *node) {
    return occ_has_attr(node, "dtype") ? occ_attr_type(node, "dtype")
                                       : occ_type_of(occ_input(node, 0));
}
