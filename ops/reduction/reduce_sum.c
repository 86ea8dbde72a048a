#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sum_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_sum(each.over, occ_load(x, each.source));
}

static void reduce_sum(occ_node *node) {
    define_reduction(node, sum_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceSum, .since = 1, .define = reduce_sum})
