/* Weights of 2, 4 or 8 bits, with a scale for each block of them. */
#include <inttypes.h>

#include "operators.h"

static int bits_of(occ_node *node) {
    int64_t bits = occ_attr_int(node, "bits");
    if (bits != 2 && bits != 4 && bits != 8)
        occ_decline(node, "bits is %" PRId64 ", but only 2, 4 and 8 are supported", bits);
    return (int)bits;
}

static occ_expr *bytes_for(occ_node *node, occ_expr *codes) {
    return occ_ceil_div(codes, occ_size(node, 8 / bits_of(node)));
}

/* Codes fill each byte of the last axis from its low bits up. */
static occ_expr *code_at(occ_node *node, occ_value *bytes, occ_index at) {
    int bits = bits_of(node);
    occ_expr *place = at.at[at.rank - 1], *each = occ_size(node, 8 / bits);
    occ_expr *byte = occ_load(bytes, occ_with(at, at.rank - 1, occ_div(place, each)));
    occ_expr *shift = occ_cast(occ_times(occ_mod(place, each), bits), OCC_UINT8);
    return occ_and(occ_binary(OCC_SHIFT_RIGHT, byte, shift), occ_like(byte, (1 << bits) - 1));
}

static occ_expr *middle_code(occ_node *node) {
    return occ_integer(node, OCC_UINT8, 1 << (bits_of(node) - 1));
}

static occ_expr *decoded(occ_expr *code, occ_expr *zero, occ_expr *scale) {
    return occ_mul(occ_sub(occ_cast(code, OCC_FLOAT), occ_cast(zero, OCC_FLOAT)),
                   occ_cast(scale, OCC_FLOAT));
}

/* MatMulNBits -----------------------------------------------------------------------------------
 */

enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS };

/* Exporters give these operands with their rows run together, or not. */
static occ_value *as_matrix(occ_node *node, const char *name, occ_value *x, occ_shape shape) {
    occ_require(node, occ_equal(occ_count(x), occ_product(node, shape)),
                "%s is %s, but K, N, bits and block_size need %s elements", name, occ_describe(x),
                occ_show_shape(node, shape));
    return occ_reshaped(node, x, shape);
}

static occ_value *unpacked(occ_node *node, occ_value *bytes, occ_shape shape) {
    occ_index at = occ_index_over(node, shape);
    occ_expr *code = bytes ? code_at(node, bytes, at) : middle_code(node);
    return occ_formula(node, at, occ_cast(code, bits_of(node) == 8 ? OCC_UINT8 : OCC_UINT4));
}

static occ_value *zero_points_of(occ_node *node, occ_shape blocks) {
    occ_value *given = occ_input(node, ZERO_POINTS);
    if (given && occ_is_float(occ_type_of(given)))
        return as_matrix(node, "zero_points", given, blocks);
    occ_shape bytes = OCC_AXES(blocks.at[0], bytes_for(node, blocks.at[1]));
    return unpacked(node, given ? as_matrix(node, "zero_points", given, bytes) : NULL, blocks);
}

/* DequantizeLinear, which targets know, has no form for float zero points. */
static occ_value *real_weights(occ_node *node, quantised w, occ_expr *block) {
    if (!occ_is_float(occ_type_of(w.zero_point))) {
        const char *op =
            occ_format(node, "DequantizeLinear<axis = 1, block_size = %s>", occ_show(block));
        return occ_build(node, op, 21, w.codes, w.scale, w.zero_point);
    }
    occ_index at = occ_index_over(node, occ_shape_of(w.codes));
    occ_index shared = OCC_AXES(at.at[0], occ_div(at.at[1], block));
    return occ_formula(
        node, at,
        decoded(occ_load(w.codes, at), occ_load(w.zero_point, shared), occ_load(w.scale, shared)));
}

/* GPTQ's exporter writes g_idx even where it says only that the blocks are in order. */
static void check_groups(occ_node *node) {
    occ_value *groups = occ_input(node, GROUPS);
    if (!groups)
        return;
    const int32_t *group = occ_constant_data(groups);
    bool in_order = group != NULL;
    for (int64_t i = 0; in_order && i < occ_estimate(occ_count(groups)); i++)
        in_order = group[i] == i / occ_attr_int(node, "block_size");
    if (!in_order)
        occ_decline(node, "a g_idx that reorders the blocks is not supported\n"
                          "hint: quantise the model without act-order");
}

void matmul_n_bits(occ_node *node) {
    expect_setting(node, "weight_prepacked", 0);
    occ_expr *columns = positive_attribute(node, "N"), *depth = positive_attribute(node, "K"),
             *block = positive_attribute(node, "block_size");
    occ_require(node, occ_equals(occ_mod(block, occ_size(node, 8)), 0),
                "block_size is %s, but must be a multiple of 8", occ_show(block));
    check_groups(node);
    occ_shape blocks = OCC_AXES(columns, occ_ceil_div(depth, block));
    occ_shape bytes = OCC_AXES(columns, occ_mul(blocks.at[1], bytes_for(node, block)));
    quantised w;
    w.codes =
        unpacked(node, as_matrix(node, "B", occ_input(node, B), bytes), OCC_AXES(columns, depth));
    w.scale = as_matrix(node, "scales", wide_input(node, SCALES), blocks);
    w.zero_point = zero_points_of(node, blocks);
    occ_value *b = occ_build(node, "Transpose", 13, real_weights(node, w, block));
    occ_value *y = occ_build(node, "MatMul", 13, wide_input(node, A), b);
    set_result(node, 0, plus(node, y, wide_input(node, BIAS)), occ_type_of(occ_input(node, A)));
}

/* GatherBlockQuantized --------------------------------------------------------------------------
 */

/* The place in `table` of each element of the result, whose index is left in `at`. */
static occ_index gathered_place(occ_node *node, occ_shape table, occ_index *at) {
    occ_value *indices = occ_input(node, 1);
    int axis = occ_axis(node, "gather_axis", occ_attr_int(node, "gather_axis"), table.rank);
    int end = axis + occ_rank(indices);
    *at = occ_index_over(node, occ_join(occ_join(occ_part(table, 0, axis), occ_shape_of(indices)),
                                        occ_part(table, axis + 1, table.rank)));
    occ_expr *row = occ_from_end(occ_load(indices, occ_part(*at, axis, end)), table.at[axis]);
    return occ_join(occ_join(occ_part(*at, 0, axis), OCC_AXES(occ_checked(row, table.at[axis]))),
                    occ_part(*at, end, at->rank));
}

void gather_block_quantised(occ_node *node) {
    occ_value *data = occ_input(node, 0), *scales = occ_input(node, 2), *zeros = occ_input(node, 3);
    occ_shape table = occ_shape_of(data);
    int axis = occ_axis(node, "quantize_axis", occ_attr_int(node, "quantize_axis"), table.rank);
    bool is_packed = occ_type_of(data) == OCC_UINT8;
    if (is_packed && axis != table.rank - 1)
        occ_refuse(node, "uint8 data must be quantised along its last axis");
    if (is_packed)
        table.at[axis] = occ_times(table.at[axis], 8 / bits_of(node));
    occ_expr *block = positive_attribute(node, "block_size");
    occ_shape blocks = occ_with(table, axis, occ_ceil_div(table.at[axis], block));
    expect_shape(node, "scales", scales, blocks);
    expect_shape(node, "zero_points", zeros,
                 is_packed ? occ_with(blocks, axis, bytes_for(node, blocks.at[axis])) : blocks);

    occ_index at, place = gathered_place(node, table, &at);
    occ_index shared = occ_with(place, axis, occ_div(place.at[axis], block));
    occ_expr *code = is_packed ? code_at(node, data, place) : occ_load(data, place);
    occ_expr *zero = is_packed ? middle_code(node) : occ_like(code, 0);
    if (zeros)
        zero = is_packed ? code_at(node, zeros, shared) : occ_load(zeros, shared);
    occ_expr *y = decoded(code, zero, occ_load(scales, shared));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, occ_type_of(scales))));
}
