#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *where_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_select(in[0], in[1], in[2]);
}

OCC_PLUGIN({.schema = &onnx_Where, .since = 9, .elementwise = where_element})
