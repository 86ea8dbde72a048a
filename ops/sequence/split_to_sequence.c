#include <onnxcc/compound.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>

#include "shared/items.h"

static int split_axis(occ_node *node) {
    return occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(occ_input(node, 0)));
}

/* The size of all parts but the last; NULL where `split` lists them. */
static occ_expr *even_size(occ_node *node) {
    occ_value *split = occ_input(node, 1);
    if (split && occ_rank(split) > 1)
        occ_refuse(node, "split is %s, but must be a number or a list", occ_describe(split));
    return !split            ? occ_size(node, 1)
           : occ_rank(split) ? NULL
                             : occ_cast(occ_element(split, 0), OCC_SIZE);
}

/* values[1] is where the part starts. */
static void add_part(occ_node *node, occ_expr *position, occ_value *values[]) {
    occ_value *x = occ_input(node, 0), *split = occ_input(node, 1);
    int axis = split_axis(node);
    occ_expr *start = occ_cast(occ_element(values[1], 0), OCC_SIZE), *whole = occ_dim(x, axis),
             *size = even_size(node);
    if (split)
        size = size ? occ_min(size, occ_sub(whole, start)) : occ_load(split, OCC_AXES(position));
    size = occ_bounded(node, size, whole);
    occ_require(node, occ_less_equal(occ_add(start, size), whole),
                "its parts pass the end of axis %d of input %s", axis, occ_describe(x));
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, size));
    occ_expr *element = occ_load(x, occ_with(at, axis, occ_add(start, at.at[axis])));
    if (!split && !flag_attribute(node, "keepdims"))
        at = occ_join(occ_part(at, 0, axis), occ_part(at, axis + 1, at.rank));
    values[0] = appended(node, values[0], occ_formula(node, at, element));
    values[1] = occ_fill(node, (occ_shape){0}, occ_add(start, size));
}

static void split_to_sequence(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_expr *size = even_size(node), *whole = occ_dim(x, split_axis(node));
    if (size)
        occ_require(node, occ_less(occ_size(node, 0), size), "split is %s, but must be above 0",
                    occ_show(size));
    occ_value *values[] = {occ_sequence(node, occ_type_of(x), 0, NULL),
                           occ_fill(node, (occ_shape){0}, occ_size(node, 0))};
    for_each_item(node, size ? occ_ceil_div(whole, size) : occ_dim(occ_input(node, 1), 0), add_part,
                  2, values);
    occ_require(node, occ_equal(occ_cast(occ_element(values[1], 0), OCC_SIZE), whole),
                "its parts do not add up to the whole of input %s", occ_describe(x));
    occ_set_output(node, 0, values[0]);
}

OCC_PLUGIN({.schema = &onnx_SplitToSequence, .since = 11, .define = split_to_sequence})
