#include <onnxcc/plugin.h>

#include "common/pool.h"
#include "schemas.h"

static void lp_pool(occ_node *node) {
    pool each = pool_over(node);
    occ_set_output(node, 0,
                   occ_formula(node, each.at, lp_norm(node, each.taps.over, each.element)));
}

OCC_PLUGIN({.schema = &onnx_LpPool, .since = 1, .define = lp_pool})
