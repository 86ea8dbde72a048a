#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/random.h"

static void random_uniform(occ_node *node) {
    occ_set_output(node, 0,
                   uniform_tensor(node, stated_type(node), shape_attribute(node, "shape")));
}

OCC_PLUGIN({.schema = &onnx_RandomUniform, .since = 1, .define = random_uniform})
