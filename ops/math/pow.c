#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/elementwise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *pow_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    occ_type base = occ_expr_type(in[0]), exponent = occ_expr_type(in[1]), common = base;
    if (!occ_is_float(base))
        common = occ_is_float(exponent) ? OCC_DOUBLE : OCC_INT64;
    else if (exponent != base)
        common = exponent == OCC_DOUBLE ? OCC_DOUBLE : working_type(base);
    return occ_cast(occ_binary(OCC_POW, occ_cast(in[0], common), occ_cast(in[1], common)), base);
}

OCC_PLUGIN({.schema = &onnx_Pow, .since = 1, .define = broadcast_as_before_7},
           {.schema = &onnx_Pow, .since = 7, .elementwise = pow_element})
