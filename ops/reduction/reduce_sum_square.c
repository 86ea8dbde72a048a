#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *sum_square_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    occ_expr *element = occ_load(x, each.source);
    return occ_sum(each.over, occ_mul(element, element));
}

static void reduce_sum_square(occ_node *node) {
    define_reduction(node, sum_square_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceSumSquare, .since = 1, .define = reduce_sum_square})
