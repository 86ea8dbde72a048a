#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void arg_min(occ_node *node) {
    define_position_of_extreme(node, OCC_MIN);
}

OCC_PLUGIN({.schema = &onnx_ArgMin, .since = 1, .define = arg_min})
