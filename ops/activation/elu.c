#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *elu_element(occ_node *node, occ_expr *const in[]) {
    return elu(in[0], occ_attr_float(node, "alpha"));
}

OCC_PLUGIN({.schema = &onnx_Elu, .since = 1, .elementwise = elu_element})
