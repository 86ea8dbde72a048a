#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *asin_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_ASIN, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Asin, .since = 7, .elementwise = asin_element})
