#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void arg_max(occ_node *node) {
    define_position_of_extreme(node, OCC_MAX);
}

OCC_PLUGIN({.schema = &onnx_ArgMax, .since = 1, .define = arg_max})
