#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Before opset 6, one axis was repeated. */
static occ_shape repeats_of(occ_node *node, int rank) {
    if (occ_opset(node) >= 6)
        return sizes_in(node, occ_input(node, 1));
    occ_shape repeats = sizes_in(node, as_list(node, occ_input(node, 1)));
    return spread_over_axes(node, as_list(node, occ_input(node, 2)), repeats, "tiles",
                            filled(rank, occ_size(node, 1)));
}

static void tile(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_shape shape = repeats_of(node, occ_rank(x));
    if (shape.rank != occ_rank(x))
        occ_refuse(node, "repeats has %s, but input %s has %s",
                   occ_plural(node, shape.rank, "value", "values"), occ_describe(x),
                   occ_plural(node, occ_rank(x), "axis", "axes"));
    for (int axis = 0; axis < shape.rank; axis++)
        shape.at[axis] = occ_mul(shape.at[axis], occ_dim(x, axis));
    occ_index at = occ_index_over(node, shape), from = at;
    for (int axis = 0; axis < shape.rank; axis++)
        from.at[axis] = occ_mod(at.at[axis], occ_dim(x, axis));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, from)));
}

OCC_PLUGIN({.schema = &onnx_Tile, .since = 1, .define = tile})
