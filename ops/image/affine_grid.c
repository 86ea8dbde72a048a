#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The centre of a pixel, from -1 to 1. */
static occ_expr *normalised(occ_node *node, occ_expr *pixel, occ_expr *length, occ_type type) {
    bool aligned = flag_attribute(node, "align_corners");
    occ_expr *twice = occ_cast(occ_plus(occ_times(pixel, 2), !aligned), type);
    occ_expr *span = aligned ? occ_max(occ_plus(length, -1), occ_like(length, 1)) : length;
    return occ_plus(occ_div(twice, occ_cast(span, type)), -1);
}

static void affine_grid(occ_node *node) {
    occ_value *theta = working_input(node, 0);
    occ_shape size = sizes_in(node, occ_input(node, 1));
    if (size.rank != 4 && size.rank != 5)
        occ_refuse(node, "size has %s, but must have 4 or 5",
                   occ_plural(node, size.rank, "value", "values"));
    int axes = size.rank - 2;
    check_shape(node, "theta", occ_input(node, 0),
                OCC_AXES(size.at[0], occ_size(node, axes), occ_size(node, axes + 1)));

    occ_shape shape = occ_join(OCC_AXES(occ_dim(theta, 0)), occ_part(size, 2, size.rank));
    occ_index at = occ_index_over(node, occ_join(shape, OCC_AXES(occ_size(node, axes))));
    occ_index entry = OCC_AXES(at.at[0], at.at[at.rank - 1], occ_size(node, axes));
    occ_expr *y = occ_load(theta, entry);
    for (int axis = 1; axis <= axes; axis++) { /* theta's columns start with the last axis */
        occ_expr *factor = occ_load(theta, occ_with(entry, 2, occ_size(node, axes - axis)));
        y = occ_add(
            y, occ_mul(factor, normalised(node, at.at[axis], shape.at[axis], occ_type_of(theta))));
    }
    set_rounded_output(node, 0, occ_formula(node, at, y));
}

OCC_PLUGIN({.schema = &onnx_AffineGrid, .since = 20, .define = affine_grid})
