/* Operators that differ from a standard one only in how they are spelled. */
#include "operators.h"

void expand_dims(occ_node *node) {
    occ_value *axes =
        occ_vector(node, OCC_INT64, OCC_LIST(occ_expr *, occ_scalar(node, occ_input(node, 1))));
    occ_set_output(node, 0, occ_build(node, "Unsqueeze", 13, occ_input(node, 0), axes));
}

void gather_nd(occ_node *node) {
    occ_value *indices = occ_converted(node, occ_input(node, 1), OCC_INT64);
    occ_set_output(node, 0, occ_build(node, "GatherND", 13, occ_input(node, 0), indices));
}

void grid_sample(occ_node *node) {
    occ_attr_choice(node, "mode", "bilinear|nearest|bicubic");
    occ_attr_choice(node, "padding_mode", "zeros|border|reflection");
    const char *op =
        occ_format(node, "GridSample<align_corners = %d, mode = \"%s\", padding_mode = \"%s\">",
                   !!occ_attr_int(node, "align_corners"), occ_attr_string(node, "mode"),
                   occ_attr_string(node, "padding_mode"));
    occ_set_output(node, 0, occ_build(node, op, 16, occ_input(node, 0), occ_input(node, 1)));
}

void pad(occ_node *node) {
    occ_attr_choice(node, "mode", "constant|reflect|edge");
    const char *op = occ_format(node, "Pad<mode = \"%s\">", occ_attr_string(node, "mode"));
    occ_set_output(node, 0,
                   occ_build(node, op, 13, occ_input(node, 0), flattened(node, occ_input(node, 1)),
                             occ_input(node, 2)));
}

void range(occ_node *node) {
    occ_value *start = occ_input(node, 0), *delta = occ_input(node, 2);
    occ_set_output(node, 0,
                   occ_build(node, "Range", 11, start, occ_input(node, 1),
                             delta ? delta : number_like(node, start, 1)));
}

void trilu(occ_node *node) {
    const char *op = occ_format(node, "Trilu<upper = %d>", !!occ_attr_int(node, "upper"));
    occ_set_output(node, 0, occ_build(node, op, 14, occ_input(node, 0), occ_input(node, 1)));
}

/* It lacks the standard's second output. */
void unique(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_rank(node, "x", x, 1);
    occ_node *made = occ_build_node(node, "Unique<sorted = 0>", 11, 4, 1, &x);
    for (int i = 0; i < 3; i++)
        occ_set_output(node, i, occ_output(made, i ? i + 1 : 0));
}

void matmul_integer16(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    bool is_signed = occ_is_signed(occ_type_of(a)) || occ_is_signed(occ_type_of(b));
    occ_type type = is_signed ? OCC_INT32 : OCC_UINT32;
    occ_set_output(
        node, 0,
        occ_build(node, "MatMul", 13, occ_converted(node, a, type), occ_converted(node, b, type)));
}

/* The pads are cut from the edges of the whole result. With auto_pad they do not apply. */
void conv_transpose_with_dynamic_pads(occ_node *node) {
    occ_value *pads = occ_input(node, 2);
    occ_value *y = occ_build(node, with_window(node, "ConvTranspose"), 22, occ_input(node, 0),
                             occ_input(node, 1), occ_input(node, 3));
    if (occ_attr_choice(node, "auto_pad", "NOTSET|SAME_UPPER|SAME_LOWER|VALID"))
        pads = NULL;
    int axes = occ_rank(y) - 2;
    check_shape(node, "Pads", pads, OCC_AXES(occ_size(node, 2 * axes)));
    for (int i = 0; pads && i < axes; i++) {
        occ_expr *before = occ_cast(occ_element(pads, i), OCC_SIZE), *zero = occ_size(node, 0),
                 *after = occ_cast(occ_element(pads, axes + i), OCC_SIZE),
                 *whole = occ_dim(y, 2 + i);
        occ_expr *size = occ_sub(occ_sub(whole, before), after);
        occ_require(node, occ_less_equal(zero, occ_min(occ_min(before, after), size)),
                    "the pads %s and %s must not be negative, nor add up to more than %s",
                    occ_show(before), occ_show(after), occ_show(whole));
        y = slice_of(node, y, 2 + i, before, occ_bounded(node, size, whole));
    }
    occ_set_output(node, 0, y);
}
