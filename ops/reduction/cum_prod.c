#include <onnxcc/plugin.h>

#include "common/cumulative.h"
#include "schemas.h"

static void cum_prod(occ_node *node) {
    define_cumulative(node, occ_mul, 1);
}

OCC_PLUGIN({.schema = &onnx_CumProd, .since = 26, .define = cum_prod})
