#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *prod_of(occ_node *node, occ_value *x, reduction each) {
    (void)node;
    return occ_reduce(OCC_MUL, each.over, occ_load(x, each.source));
}

static void reduce_prod(occ_node *node) {
    define_reduction(node, prod_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceProd, .since = 1, .define = reduce_prod})
