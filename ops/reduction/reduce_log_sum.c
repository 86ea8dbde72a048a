#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *log_sum_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_log(occ_sum(each.over, as_real(occ_load(x, each.source))));
}

static void reduce_log_sum(occ_node *node) {
    define_reduction(node, log_sum_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceLogSum, .since = 1, .define = reduce_log_sum})
