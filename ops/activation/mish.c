#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *mish_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return occ_mul(in[0], occ_unary(OCC_TANH, softplus(in[0])));
}

OCC_PLUGIN({.schema = &onnx_Mish, .since = 18, .elementwise = mish_element})
