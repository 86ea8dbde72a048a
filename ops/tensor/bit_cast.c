#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *bit_cast_element(occ_node *node, occ_expr *const in[]) {
    occ_type from = occ_expr_type(in[0]), to = occ_attr_type(node, "to");
    if (occ_type_bits(from) != occ_type_bits(to))
        occ_refuse(node, "%s and %s differ in width", occ_type_name(from), occ_type_name(to));
    return occ_bitcast(in[0], to);
}

OCC_PLUGIN({.schema = &onnx_BitCast, .since = 26, .elementwise = bit_cast_element})
