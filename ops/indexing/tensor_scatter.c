#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/indexing.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void tensor_scatter(occ_node *node) {
    occ_value *cache = occ_input(node, 0), *update = occ_input(node, 1),
              *starts = occ_input(node, 2);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(cache));
    if (axis == 0)
        occ_refuse(node, "axis names the batch axis of %s, but must be a later one",
                   occ_describe(cache));
    check_rank(node, "update", update, occ_rank(cache));
    check_shape(node, "update", update, occ_with(occ_shape_of(cache), axis, occ_dim(update, axis)));
    check_shape(node, "write_indices", starts, OCC_AXES(occ_dim(cache, 0)));
    occ_expr *capacity = occ_dim(cache, axis);
    occ_require(node, occ_less_equal(occ_dim(update, axis), capacity),
                "update %s is longer than the cache %s", occ_describe(update), occ_describe(cache));

    occ_index at = occ_index_over(node, occ_shape_of(update));
    occ_expr *place = occ_cast(at.at[axis], OCC_INT64);
    if (starts)
        place = occ_add(place, occ_load(starts, OCC_AXES(at.at[0])));
    if (occ_attr_choice(node, "mode", "linear|circular"))
        place = occ_mod(place, occ_cast(capacity, OCC_INT64));
    occ_value *y = writable_copy(node, cache);
    occ_assign(node, at, y, occ_with(at, axis, occ_checked(place, capacity)), occ_load(update, at));
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_TensorScatter, .since = 24, .define = tensor_scatter})
