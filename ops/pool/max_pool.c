#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Of the first element that equals the largest, counted through the whole input. */
static occ_value *positions_of(occ_node *node, occ_value *largest) {
    pool each = pool_over(node);
    occ_shape shape = occ_shape_of(occ_input(node, 0));
    occ_index source = occ_join(occ_part(each.at, 0, 2), each.taps.source);
    occ_expr *is_largest =
        occ_or(occ_equal(each.element, occ_load(largest, each.at)), occ_is_nan(each.element));
    occ_expr *first = occ_reduce(
        OCC_MIN, each.taps.over,
        occ_select(is_largest, occ_ravel(node, source, shape), occ_product(node, shape)));
    if (!flag_attribute(node, "storage_order"))
        return occ_formula(node, each.at, first);
    occ_index found = occ_unravel(first, shape);
    occ_expr *position = occ_ravel(node, occ_part(found, 0, 2), occ_part(shape, 0, 2));
    for (int axis = shape.rank - 1; axis >= 2; axis--)
        position = occ_add(occ_mul(position, shape.at[axis]), found.at[axis]);
    return occ_formula(node, each.at, position);
}

static void max_pool(occ_node *node) {
    window shape = pool_window(node, occ_input(node, 0));
    occ_value *largest = largest_in_windows(node, occ_input(node, 0), &shape);
    occ_set_output(node, 0, largest);
    if (occ_wants_output(node, 1))
        occ_set_output(node, 1, positions_of(node, largest));
}

OCC_PLUGIN({.schema = &onnx_MaxPool, .since = 1, .define = max_pool})
