#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *largest_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_reduce(OCC_MAX, each.over, occ_load(x, each.source));
}

static void reduce_max(occ_node *node) {
    define_reduction(node, largest_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceMax, .since = 1, .define = reduce_max})
