#include <onnxcc/kit/cumulative.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void cum_prod(occ_node *node) {
    define_cumulative(node, occ_mul, 1);
}

OCC_PLUGIN({.schema = &onnx_CumProd, .since = 26, .define = cum_prod})
