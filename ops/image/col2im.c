#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

/* Strings have no sum, so at most one block may cover a pixel. */
static occ_expr *only_entry(occ_node *node, occ_value *columns, const window *blocks,
                            spread_taps taps, occ_index from) {
    for (int axis = 0; axis < blocks->rank; axis++)
        occ_require(
            node,
            occ_less(occ_mul(occ_plus(blocks->kernel.at[axis], -1), blocks->dilations.at[axis]),
                     blocks->strides.at[axis]),
            "the strings of %s cannot be added up, so blocks must not overlap",
            occ_describe(columns));
    occ_expr *none = occ_size(node, -1), *position = occ_ravel(node, from, occ_shape_of(columns));
    position = occ_reduce(OCC_MAX, taps.over, occ_select(taps.exists, position, none));
    return occ_select(occ_less(none, position),
                      occ_load(columns, occ_unravel(position, occ_shape_of(columns))),
                      occ_string(node, ""));
}

/* Each pixel sums the entries of the blocks that cover it. */
static occ_value *folded(occ_node *node, occ_value *columns, const void *unused) {
    (void)unused;
    occ_shape image = sizes_in(node, occ_input(node, 1)),
              block = sizes_in(node, occ_input(node, 2));
    check_rank(node, "input", columns, 3);
    check_shape(node, "like image_shape, block_shape", occ_input(node, 2),
                OCC_AXES(occ_size(node, image.rank)));
    (void)occ_checked_product(node, occ_join(image, block));
    for (int axis = 0; axis < block.rank; axis++)
        occ_require(node, occ_less(occ_size(node, 0), block.at[axis]), "block_shape %s is empty",
                    occ_show_shape(node, block));
    occ_expr *area = occ_product(node, block), *zero = occ_integer(node, occ_type_of(columns), 0);
    occ_expr *channels = exact_quotient(node, "axis 1 of the input", occ_dim(columns, 1),
                                        "the size of a block", area);
    occ_shape shape = occ_join(OCC_AXES(occ_dim(columns, 0), channels), image);

    window unfolding = window_over(node, occ_fill(node, shape, zero), block), folding = unfolding;
    folding.input = unfolding.output;
    folding.output = unfolding.input;
    check_shape(node, "with a column for each block, the input", columns,
                occ_with(occ_shape_of(columns), 2, occ_product(node, folding.input)));

    occ_index at = occ_index_over(node, shape);
    spread_taps taps = taps_reaching(node, &folding, occ_part(at, 2, at.rank));
    occ_expr *row = occ_add(occ_mul(at.at[1], area), occ_ravel(node, taps.tap, block));
    occ_index from = OCC_AXES(at.at[0], row, occ_ravel(node, taps.source, folding.input));
    if (occ_type_of(columns) == OCC_STRING)
        return occ_formula(node, at, only_entry(node, columns, &folding, taps, from));
    occ_expr *entry = occ_load(columns, from);
    occ_op sum = occ_type_of(columns) == OCC_BOOL ? OCC_OR : OCC_ADD;
    return occ_formula(node, at, occ_reduce(sum, taps.over, occ_select(taps.exists, entry, zero)));
}

static void col2im(occ_node *node) {
    occ_set_output(node, 0, mapped_by_parts(node, occ_input(node, 0), folded, NULL));
}

OCC_PLUGIN({.schema = &onnx_Col2Im, .since = 18, .define = col2im})
