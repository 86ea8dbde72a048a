#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *softplus_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return softplus(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Softplus, .since = 1, .elementwise = softplus_element})
