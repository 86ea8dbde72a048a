#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *erf_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    occ_type type = occ_expr_type(in[0]);
    return occ_cast(occ_unary(OCC_ERF, occ_is_float(type) ? in[0] : occ_cast(in[0], OCC_FLOAT)),
                    type);
}

OCC_PLUGIN({.schema = &onnx_Erf, .since = 9, .elementwise = erf_element})
