#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void average_pool(occ_node *node) {
    pool each = pool_over(node);
    occ_expr *count = count_to_average(node, each);
    occ_set_output(
        node, 0, occ_formula(node, each.at, average(occ_sum(each.taps.over, each.element), count)));
}

OCC_PLUGIN({.schema = &onnx_AveragePool, .since = 1, .define = average_pool})
