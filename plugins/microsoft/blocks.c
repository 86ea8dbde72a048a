/* Weights of 2, 4 or 8 bits, with a scale for each block of them. */
#include <onnxcc/kit/layers.h>

#include "codes.h"
#include "operators.h"

/* MatMulNBits ---------------------------------------------------------------------------------- */

enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS };

/* An empty B leaves the product out, and its scales and zero points may then be empty too. */
static occ_expr *is_left_out(occ_node *node) {
    return occ_equals(occ_count(occ_input(node, B)), 0);
}

/* Exporters give these operands with their rows run together, or not. */
static occ_value *as_matrix(occ_node *node, const char *name, occ_value *x, occ_shape shape) {
    occ_require(node, occ_or(is_left_out(node), occ_equal(occ_count(x), occ_product(node, shape))),
                "%s is %s, but K, N, bits and block_size need %s elements", name, occ_describe(x),
                occ_show_shape(node, shape));
    if (occ_is(is_left_out(node), 0))
        return occ_reshaped(node, x, shape);
    occ_index at = occ_index_over(node, shape);
    occ_expr *element = occ_load(x, occ_unravel(occ_ravel(node, at, shape), occ_shape_of(x)));
    return occ_formula(node, at, occ_select(is_left_out(node), occ_like(element, 0), element));
}

static occ_value *unpacked(occ_node *node, occ_value *bytes, occ_shape shape) {
    int bits = bits_in(node, "bits");
    occ_index at = occ_index_over(node, shape);
    occ_expr *code = bytes ? code_at(node, bytes, bits, at) : middle_code(node, bits);
    return occ_formula(node, at, occ_cast(code, bits == 8 ? OCC_UINT8 : OCC_UINT4));
}

static occ_value *zero_points_of(occ_node *node, occ_shape blocks) {
    occ_value *given = occ_input(node, ZERO_POINTS);
    if (given && occ_is_float(occ_type_of(given)))
        return as_matrix(node, "zero_points", given, blocks);
    occ_shape bytes = OCC_AXES(blocks.at[0], bytes_for(node, blocks.at[1], bits_in(node, "bits")));
    return unpacked(node, given ? as_matrix(node, "zero_points", given, bytes) : NULL, blocks);
}

/* DequantizeLinear, which targets know, has no form for float zero points or scattered `groups`. */
static occ_value *real_weights(occ_node *node, quantised w, occ_expr *block, occ_value *groups) {
    if (!occ_is_float(occ_type_of(w.zero_point)) && !groups) {
        const char *op =
            occ_format(node, "DequantizeLinear<axis = 1, block_size = %s>", occ_show(block));
        return occ_build(node, op, 21, w.codes, w.scale, w.zero_point);
    }
    occ_index at = occ_index_over(node, occ_shape_of(w.codes));
    occ_expr *group = groups
                          ? occ_checked(occ_load(groups, OCC_AXES(at.at[1])), occ_dim(w.scale, 1))
                          : occ_div(at.at[1], block);
    occ_index shared = OCC_AXES(at.at[0], group);
    return occ_formula(
        node, at,
        decoded(occ_load(w.codes, at), occ_load(w.zero_point, shared), occ_load(w.scale, shared)));
}

/* The order of the depth that brings each group together as a block; NULL if there is none. */
static const int32_t *order_of_blocks(occ_node *node, occ_value *groups) {
    const int32_t *group = occ_constant_data(groups);
    if (!group)
        return NULL;
    int64_t depth = occ_attr_int(node, "K"), block = occ_attr_int(node, "block_size");
    int32_t *order = occ_allocate(node, (size_t)depth, sizeof *order),
            *filled = occ_allocate(node, (size_t)(depth / block + 1), sizeof *filled);
    for (int32_t i = 0; i < depth; i++) {
        int64_t start = group[i] * block;
        if (start < 0 || start >= depth || filled[group[i]] == block ||
            start + filled[group[i]] == depth)
            return NULL;
        order[start + filled[group[i]]++] = i;
    }
    return order;
}

static occ_value *reordered(occ_node *node, occ_value *x, occ_value *order) {
    int last = occ_rank(x) - 1;
    occ_index at = occ_index_over(node, occ_shape_of(x));
    return occ_formula(
        node, at,
        occ_load(x,
                 occ_with(at, last, occ_cast(occ_load(order, OCC_AXES(at.at[last])), OCC_SIZE))));
}

/* g_idx gives each row's block. GPTQ's act-order only shuffles whole blocks' worth of rows, so
 * sorting both operands leaves plain blocks. Gives g_idx if that cannot be done, and else NULL. */
static occ_value *sort_groups(occ_node *node, occ_value **a, occ_value **codes) {
    occ_value *groups = occ_input(node, GROUPS);
    if (!groups)
        return NULL;
    occ_expr *depth = occ_dim(*codes, 1);
    check_rank(node, "g_idx", groups, 1);
    occ_require(node, occ_less_equal(depth, occ_count(groups)), "g_idx %s has fewer than K entries",
                occ_describe(groups));
    const int32_t *order = order_of_blocks(node, groups);
    if (!order)
        return groups;
    bool is_sorted = true;
    for (int64_t i = 0; i < occ_attr_int(node, "K"); i++)
        is_sorted = is_sorted && order[i] == i;
    if (!is_sorted) {
        occ_value *listed = occ_constant(node, OCC_INT32, OCC_AXES(depth), order);
        *a = reordered(node, *a, listed), *codes = reordered(node, *codes, listed);
    }
    return NULL;
}

static occ_value *flipped(occ_node *node, occ_value *x) {
    return occ_transposed(node, x, (const int[]){1, 0});
}

/* `b` is the weights as floats. With an accuracy_level of 4, `a` may be rounded to 8 bits. */
static occ_value *product_of_blocks(occ_node *node, occ_value *a, occ_value *b, quantised w,
                                    occ_value *bytes) {
    narrow_weights narrow = {.stored = flipped(node, w.codes),
                             .scales = flipped(node, w.scale),
                             .zeros = occ_converted(node, flipped(node, w.zero_point), OCC_INT32),
                             .block = occ_attr_int(node, "block_size"),
                             .bytes = bytes,
                             .may_round_activations =
                                 occ_attr_int_or(node, "accuracy_level", 0) == 4};
    product_layer layer = {{.x = a, .w = b, .narrow = narrow, .result = unclamped(OCC_FLOAT)}};
    return build_product(node, &layer);
}

static occ_value *block_product(occ_node *node, occ_value *a, occ_expr *columns, occ_expr *depth) {
    occ_expr *block = size_attribute(node, "block_size", 1);
    occ_require(node, occ_equals(occ_mod(block, occ_size(node, 8)), 0),
                "block_size is %s, but must be a multiple of 8", occ_show(block));
    occ_shape blocks = OCC_AXES(columns, occ_ceil_div(depth, block));
    occ_shape bytes =
        OCC_AXES(columns, occ_mul(blocks.at[1], bytes_for(node, block, bits_in(node, "bits"))));
    quantised w;
    occ_value *packed = as_matrix(node, "B", occ_input(node, B), bytes);
    occ_value *unsorted = w.codes = unpacked(node, packed, OCC_AXES(columns, depth));
    w.scale = as_matrix(node, "scales", wide_input(node, SCALES), blocks);
    w.zero_point = zero_points_of(node, blocks);
    occ_value *groups = sort_groups(node, &a, &w.codes);
    occ_value *b = occ_build(node, "Transpose", 13, real_weights(node, w, block, groups));
    if (!groups && !occ_is_float(occ_type_of(w.zero_point)) && occ_is_constant(b))
        return product_of_blocks(node, a, b, w,
                                 w.codes == unsorted && bits_in(node, "bits") > 2 ? packed : NULL);
    occ_value *y = occ_build(node, "MatMul", 13, a, b);
    if (occ_is(is_left_out(node), 0))
        return y;
    occ_index at = occ_index_over(node, occ_shape_of(y));
    return occ_formula(
        node, at, occ_select(is_left_out(node), occ_real(node, OCC_FLOAT, 0), occ_load(y, at)));
}

void matmul_n_bits(occ_node *node) {
    expect_setting(node, "weight_prepacked", 0);
    occ_expr *columns = size_attribute(node, "N", 1), *depth = size_attribute(node, "K", 1);
    occ_value *a = wide_input(node, A);
    expect_width(node, "A", a, depth);
    occ_value *y =
        occ_is(is_left_out(node), 1)
            ? occ_fill(node, occ_with(occ_shape_of(a), -1, columns), occ_real(node, OCC_FLOAT, 0))
            : block_product(node, a, columns, depth);
    set_result(node, 0, plus(node, y, wide_input(node, BIAS)), occ_type_of(occ_input(node, A)));
}

/* MatMulBnb4 ----------------------------------------------------------------------------------- */

/* What bitsandbytes' codes stand for, as shares of a block's largest magnitude. */
static occ_value *bnb_levels(occ_node *node) {
    static const float levels[2][16] = {
        /* FP4 */
        {0, 1.0f / 192, 2.0f / 3, 1, 1.0f / 3, 0.5f, 1.0f / 6, 0.25f, -0.0f, -1.0f / 192, -2.0f / 3,
         -1, -1.0f / 3, -0.5f, -1.0f / 6, -0.25f},
        /* NF4: quantiles of the normal distribution, from the QLoRA paper's appendix */
        {-1, -0.696192801f, -0.525073051f, -0.394917488f, -0.284441382f, -0.18477343f,
         -0.0910500363f, 0, 0.0795802996f, 0.160930201f, 0.246112302f, 0.337915242f, 0.440709829f,
         0.562617004f, 0.722956836f, 1}};
    int64_t kind = occ_attr_int(node, "quant_type");
    if (kind != 0 && kind != 1)
        occ_refuse(node, "quant_type is %lld, but must be 0 for FP4 or 1 for NF4", (long long)kind);
    return occ_constant(node, OCC_FLOAT, OCC_AXES(occ_size(node, 16)), levels[kind]);
}

/* The blocks run on from one row to the next, and the first code of a byte is its high half. */
void matmul_bnb4(occ_node *node) {
    occ_shape shape = OCC_AXES(size_attribute(node, "N", 1), size_attribute(node, "K", 1));
    occ_expr *count = occ_product(node, shape), *block = size_attribute(node, "block_size", 1),
             *two = occ_size(node, 2);
    occ_value *bytes = flattened(node, occ_input(node, B)),
              *scales = flattened(node, wide_input(node, SCALES));
    check_shape(node, "flattened, B", bytes, OCC_AXES(occ_ceil_div(count, two)));
    check_shape(node, "flattened, absmax", scales, OCC_AXES(occ_ceil_div(count, block)));

    occ_index at = occ_index_over(node, shape);
    occ_expr *place = occ_ravel(node, at, shape);
    occ_expr *swapped = occ_sub(occ_plus(place, 1), occ_times(occ_mod(place, two), 2));
    occ_expr *code = occ_cast(code_at(node, bytes, 4, OCC_AXES(swapped)), OCC_SIZE);
    occ_value *b = occ_formula(node, at,
                               occ_mul(occ_load(bnb_levels(node), OCC_AXES(code)),
                                       occ_load(scales, OCC_AXES(occ_div(place, block)))));
    if (occ_attr_int(node, "transB"))
        b = occ_build(node, "Transpose", 13, b);
    set_result(node, 0, occ_build(node, "MatMul", 13, wide_input(node, A), b),
               occ_type_of(occ_input(node, A)));
}

/* GatherBlockQuantized ------------------------------------------------------------------------- */

typedef struct {
    occ_index at;    /* in the result */
    occ_index place; /* in the table */
    occ_expr *is_in_range;
} lookup;

static lookup lookup_in(occ_node *node, occ_shape table) {
    occ_value *indices = occ_input(node, 1);
    int axis = occ_axis(node, "gather_axis", occ_attr_int(node, "gather_axis"), table.rank);
    int end = axis + occ_rank(indices);
    occ_index at =
        occ_index_over(node, occ_join(occ_join(occ_part(table, 0, axis), occ_shape_of(indices)),
                                      occ_part(table, axis + 1, table.rank)));
    occ_expr *row = occ_from_end(occ_load(indices, occ_part(at, axis, end)), table.at[axis]);
    return (lookup){
        at, occ_join(occ_join(occ_part(at, 0, axis), OCC_AXES(row)), occ_part(at, end, at.rank)),
        occ_within(row, table.at[axis])};
}

/* Narrow floats have no zero points, may have a whole row as a block, and may share scales. */
void gather_block_quantised(occ_node *node) {
    occ_value *data = occ_input(node, 0), *scales = occ_input(node, 2), *zeros = occ_input(node, 3);
    occ_shape table = occ_shape_of(data);
    int axis = occ_axis(node, "quantize_axis", occ_attr_int(node, "quantize_axis"), table.rank);
    bool is_packed = occ_type_of(data) == OCC_UINT8, is_float = occ_is_float(occ_type_of(data));
    int bits = is_packed ? bits_in(node, "bits") : 8;
    if (is_packed && axis != table.rank - 1)
        occ_refuse(node, "uint8 data must be quantised along its last axis");
    if (is_float && zeros)
        occ_refuse(node, "float data must have no zero_points");
    table.at[axis] = occ_times(table.at[axis], 8 / bits);
    occ_expr *block = is_float && occ_attr_int(node, "block_size") == 0
                          ? occ_max(table.at[axis], occ_size(node, 1))
                          : size_attribute(node, "block_size", 1);
    occ_shape blocks = occ_with(table, axis, occ_ceil_div(table.at[axis], block));
    check_rank(node, "scales", scales, table.rank);
    if (is_float)
        occ_require_broadcast(node, scales, blocks);
    else
        check_shape(node, "scales", scales, blocks);
    check_shape(node, "zero_points", zeros,
                occ_with(blocks, axis, bytes_for(node, blocks.at[axis], bits)));

    lookup each = lookup_in(node, table);
    occ_index shared = occ_with(each.place, axis, occ_div(each.place.at[axis], block));
    occ_expr *code = is_packed ? code_at(node, data, bits, each.place) : occ_load(data, each.place);
    occ_expr *zero = is_packed ? middle_code(node, bits) : occ_like(code, 0);
    if (zeros)
        zero = is_packed ? code_at(node, zeros, bits, shared) : occ_load(zeros, shared);
    occ_expr *y = decoded(code, zero, occ_load_broadcast(scales, shared));
    y = occ_select(each.is_in_range, y, occ_like(y, 0));
    occ_set_output(node, 0, occ_formula(node, each.at, occ_cast(y, occ_type_of(scales))));
}
