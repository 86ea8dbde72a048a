#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void scatter_elements(occ_node *node) {
    occ_value *data = occ_input(node, 0), *indices = occ_input(node, 1),
              *updates = occ_input(node, 2);
    occ_index at = occ_index_over(node, occ_shape_of(indices));
    occ_index target = element_target(node, data, indices, at);
    check_shape(node, "updates", updates, occ_shape_of(indices));
    occ_set_output(node, 0, scattered(node, data, at, target, occ_load(updates, at)));
}

OCC_PLUGIN({.schema = &onnx_ScatterElements, .since = 11, .define = scatter_elements})
