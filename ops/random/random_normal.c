#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/random.h"

static void random_normal(occ_node *node) {
    occ_set_output(node, 0, normal_tensor(node, stated_type(node), shape_attribute(node, "shape")));
}

OCC_PLUGIN({.schema = &onnx_RandomNormal, .since = 1, .define = random_normal})
