#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void scatter_nd(occ_node *node) {
    occ_value *data = occ_input(node, 0), *indices = occ_input(node, 1),
              *updates = occ_input(node, 2);
    check_least_rank(node, "data", data, 1);
    check_least_rank(node, "indices", indices, 1);
    named_slices slices = slices_named_by(node, data, indices, 0, 0);
    check_shape(node, "updates", updates, slices.shape);
    occ_set_output(node, 0,
                   scattered(node, data, slices.at, slices.target, occ_load(updates, slices.at)));
}

OCC_PLUGIN({.schema = &onnx_ScatterND, .since = 11, .define = scatter_nd})
