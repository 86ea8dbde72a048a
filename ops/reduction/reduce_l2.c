#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *l2_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    occ_expr *element = as_real(occ_load(x, each.source));
    return occ_sqrt(occ_sum(each.over, occ_mul(element, element)));
}

static void reduce_l2(occ_node *node) {
    define_reduction(node, l2_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceL2, .since = 1, .define = reduce_l2})
