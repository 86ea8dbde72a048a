#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *smallest_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_reduce(OCC_MIN, each.over, occ_load(x, each.source));
}

static void reduce_min(occ_node *node) {
    define_reduction(node, smallest_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceMin, .since = 1, .define = reduce_min})
