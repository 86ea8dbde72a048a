#include <onnxcc/kit/cumulative.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void cum_sum(occ_node *node) {
    define_cumulative(node, occ_add, 0);
}

OCC_PLUGIN({.schema = &onnx_CumSum, .since = 11, .define = cum_sum})
