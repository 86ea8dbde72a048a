#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

static occ_index without_axis(occ_index at, int axis) {
    return occ_join(occ_part(at, 0, axis), occ_part(at, axis + 1, at.rank));
}

/* With the sorted axis last, as least_positions wants it. */
static occ_value *keys_along(occ_node *node, occ_value *x, int axis) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *key = sort_key(occ_load(x, at));
    occ_index loops = occ_join(without_axis(at, axis), OCC_AXES(at.at[axis]));
    return occ_formula(node, occ_join(loops, occ_index_over(node, OCC_AXES(occ_size(node, 1)))),
                       flag_attribute_or(node, "largest", true) ? occ_not(key) : key);
}

static void top_k(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(x));
    flag_attribute(node, "sorted"); /* a sorted result serves for either value */
    occ_expr *k = occ_has_attr(node, "k") ? size_attribute(node, "k", 0)
                                          : size_operand(node, "K", occ_input(node, 1), 0);
    occ_require(node, occ_less_equal(k, occ_dim(x, axis)),
                "k is %s, but axis %d of input %s has only %s", occ_show(k), axis, occ_describe(x),
                occ_show(occ_dim(x, axis)));
    k = occ_bounded(node, k, occ_dim(x, axis));
    occ_value *order = least_positions(node, keys_along(node, x, axis), k);

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, k));
    occ_expr *position = occ_load(order, occ_join(without_axis(at, axis), OCC_AXES(at.at[axis])));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, occ_with(at, axis, position))));
    occ_set_output(node, 1, occ_formula(node, at, position));
}

OCC_PLUGIN({.schema = &onnx_TopK, .since = 1, .define = top_k})
