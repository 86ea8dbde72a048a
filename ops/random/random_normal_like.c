#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/random.h"

static void random_normal_like(occ_node *node) {
    occ_set_output(node, 0,
                   normal_tensor(node, stated_type(node), occ_shape_of(occ_input(node, 0))));
}

OCC_PLUGIN({.schema = &onnx_RandomNormalLike, .since = 1, .define = random_normal_like})
