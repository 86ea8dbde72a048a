#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void gather_nd(occ_node *node) {
    occ_value *data = occ_input(node, 0), *indices = occ_input(node, 1);
    check_least_rank(node, "data", data, 1);
    check_least_rank(node, "indices", indices, 1);
    int lesser_rank = occ_rank(data) < occ_rank(indices) ? occ_rank(data) : occ_rank(indices);
    int batch_axes = occ_has_attr(node, "batch_dims")
                         ? (int)ranged_attribute(node, "batch_dims", 0, lesser_rank - 1)
                         : 0;
    named_slices slices = slices_named_by(node, data, indices, batch_axes, 1);
    occ_set_output(node, 0, occ_formula(node, slices.at, occ_load(data, slices.target)));
}

OCC_PLUGIN({.schema = &onnx_GatherND, .since = 11, .define = gather_nd})
