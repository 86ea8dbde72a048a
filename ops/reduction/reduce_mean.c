#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *mean_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return mean_over(each, occ_load(x, each.source));
}

static void reduce_mean(occ_node *node) {
    define_reduction(node, mean_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceMean, .since = 1, .define = reduce_mean})
