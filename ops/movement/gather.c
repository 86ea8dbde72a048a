#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void gather(occ_node *node) {
    occ_value *x = occ_input(node, 0), *indices = occ_input(node, 1);
    occ_shape shape = occ_shape_of(x);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), shape.rank),
        after = axis + occ_rank(indices);
    occ_index at =
        occ_index_over(node, occ_join(occ_join(occ_part(shape, 0, axis), occ_shape_of(indices)),
                                      occ_part(shape, axis + 1, shape.rank)));
    occ_expr *given = occ_load(indices, occ_part(at, axis, after)),
             *chosen = occ_from_end(given, shape.at[axis]);
    if (occ_is(occ_count(indices), 1) &&
        !occ_reads_data(chosen)) /* checked once, and then a mere slice */
        occ_require(node, occ_within(chosen, shape.at[axis]),
                    "the index %s is outside axis %d of input %s", occ_show(given), axis,
                    occ_describe(x));
    else
        chosen = occ_checked(chosen, shape.at[axis]);
    occ_index from =
        occ_join(occ_join(occ_part(at, 0, axis), OCC_AXES(chosen)), occ_part(at, after, at.rank));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, from)));
}

OCC_PLUGIN({.schema = &onnx_Gather, .since = 1, .define = gather})
