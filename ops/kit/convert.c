#include <onnxcc/kit/convert.h>

occ_type working_type(occ_type type) {
    return occ_is_float(type) && occ_type_bits(type) < 32 ? OCC_FLOAT : type;
}

occ_value *widened(occ_node *node, occ_value *x) {
    return x ? occ_converted(node, x, working_type(occ_type_of(x))) : NULL;
}

occ_value *working_input(occ_node *node, int position) {
    return widened(node, occ_input(node, position));
}

void set_rounded_output(occ_node *node, int position, occ_value *y) {
    occ_set_output(node, position, occ_converted(node, y, occ_type_of(occ_input(node, 0))));
}

occ_expr *as_real(occ_expr *x) {
    return occ_is_float(occ_expr_type(x)) ? x : occ_cast(x, OCC_DOUBLE);
}

occ_expr *saturated(occ_expr *x, occ_type type) {
    if (type < OCC_FLOAT8E4M3FN || type > OCC_FLOAT8E5M2FNUZ)
        return occ_cast(x, type);
    double most = type == OCC_FLOAT8E4M3FN ? 448 : type == OCC_FLOAT8E4M3FNUZ ? 240 : 57344;
    x = occ_expr_type(x) == OCC_DOUBLE ? x : occ_cast(x, OCC_FLOAT);
    return occ_cast(occ_clamp(x, occ_like(x, -most), occ_like(x, most)), type);
}
