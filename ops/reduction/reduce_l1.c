#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *l1_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_sum(each.over, occ_abs(occ_load(x, each.source)));
}

static void reduce_l1(occ_node *node) {
    define_reduction(node, l1_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceL1, .since = 1, .define = reduce_l1})
