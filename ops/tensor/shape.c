#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static int clamped_axis(int64_t axis, int rank) {
    axis = axis < 0 ? axis + rank : axis;
    return axis < 0 ? 0 : axis > rank ? rank : (int)axis;
}

static void shape(occ_node *node) {
    occ_shape all = occ_shape_of(occ_input(node, 0));
    occ_shape part = occ_part(all, clamped_axis(occ_attr_int_or(node, "start", 0), all.rank),
                              clamped_axis(occ_attr_int_or(node, "end", all.rank), all.rank));
    occ_set_output(node, 0, occ_vector(node, OCC_INT64, part.rank, part.at));
}

OCC_PLUGIN({.schema = &onnx_Shape, .since = 1, .define = shape})
