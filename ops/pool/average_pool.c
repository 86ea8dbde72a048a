#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void average_pool(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    window shape = pool_window(node, x);
    occ_set_output(node, 0,
                   mean_of_windows(node, x, &shape, flag_attribute(node, "count_include_pad")));
}

OCC_PLUGIN({.schema = &onnx_AveragePool, .since = 1, .define = average_pool})
