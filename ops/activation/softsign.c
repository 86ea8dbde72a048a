#include <onnxcc/plugin.h>

#include "common/activations.h"
#include "schemas.h"

static occ_expr *softsign_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    return softsign(in[0]);
}

OCC_PLUGIN({.schema = &onnx_Softsign, .since = 1, .elementwise = softsign_element})
