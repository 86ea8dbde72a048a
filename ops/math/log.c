#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *log_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_unary(OCC_LOG, in[0]);
}

OCC_PLUGIN({.schema = &onnx_Log, .since = 1, .elementwise = log_element})
