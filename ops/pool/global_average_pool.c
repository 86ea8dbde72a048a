#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void global_average_pool(occ_node *node) {
    reduction each = whole_image(node);
    occ_expr *element = occ_load(occ_input(node, 0), each.source);
    occ_set_output(node, 0, occ_formula(node, each.at, mean_over(each, element)));
}

OCC_PLUGIN({.schema = &onnx_GlobalAveragePool, .since = 1, .define = global_average_pool})
