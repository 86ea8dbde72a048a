#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void lp_pool(occ_node *node) {
    pool each = pool_over(node);
    occ_set_output(node, 0,
                   occ_formula(node, each.at, lp_norm(node, each.taps.over, each.element)));
}

OCC_PLUGIN({.schema = &onnx_LpPool, .since = 1, .define = lp_pool})
