#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void gather_elements(occ_node *node) {
    occ_value *data = occ_input(node, 0), *indices = occ_input(node, 1);
    occ_index at = occ_index_over(node, occ_shape_of(indices));
    occ_set_output(node, 0,
                   occ_formula(node, at, occ_load(data, element_target(node, data, indices, at))));
}

OCC_PLUGIN({.schema = &onnx_GatherElements, .since = 11, .define = gather_elements})
