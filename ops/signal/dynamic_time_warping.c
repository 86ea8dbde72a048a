/* ONNX Runtime's own operator, with which Whisper's exports time their words. */
#include <onnxcc/kit/checks.h>
#include <onnxcc/plugin.h>

#include "dynamic_time_warping_kernel.h"

static const occ_schema schema = {
    .domain = "com.microsoft",
    .name = "DynamicTimeWarping",
    .signature = "(input: float) -> (output: int32)",
    .newest_opset = 1,
};

static void dynamic_time_warping(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    if (occ_rank(x) != 2) {
        check_rank(node, "unless it has rank 2, input", x, 3);
        check_shape(node, "input", x, occ_with(occ_shape_of(x), 0, occ_size(node, 1)));
    }
    occ_expr *rows = occ_dim(x, -2), *columns = occ_dim(x, -1), *most = occ_add(rows, columns);
    occ_value *backwards = occ_tensor(node, OCC_INT32, OCC_AXES(most, occ_size(node, 2)));
    occ_value *found = occ_tensor(node, OCC_INT32, (occ_shape){0});
    occ_call(node, &occ_warp_time_kernel, occ_writes(backwards), occ_writes(found), occ_reads(x),
             occ_scratch(node, OCC_FLOAT, occ_count(x)), occ_pass(rows), occ_pass(columns));
    occ_expr *length = occ_bounded(node, occ_cast(occ_load(found, (occ_index){0}), OCC_SIZE), most);
    occ_index at = occ_index_over(node, OCC_AXES(occ_size(node, 2), length));
    occ_expr *place = occ_sub(occ_plus(length, -1), at.at[1]);
    occ_set_output(node, 0, occ_formula(node, at, occ_load(backwards, OCC_AXES(place, at.at[0]))));
}

OCC_PLUGIN({.schema = &schema, .since = 1, .define = dynamic_time_warping})
