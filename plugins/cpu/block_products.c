/* Products whose weights come in blocks, and whose activations may be rounded to 8 bits. */
#include <onnxcc/memory.h>

#include "block_product.h"
#include "fusions.h"
#include "narrow_pack.h"
#include "narrow_weights.h"

enum { TERM_BYTES = 8, LARGEST_BLOCK = 1 << 15 };

static occ_expr *row_bytes(occ_expr *depth, int64_t block) {
    return occ_times(occ_ceil_div(depth, occ_like(depth, (double)block)), block + TERM_BYTES);
}

static occ_arg *pass_block_shape(occ_node *node, occ_value *x, int64_t block, occ_expr *columns,
                                 layer_result result) {
    occ_expr *depth = occ_dim(x, -1), *size = occ_size(node, block);
    return occ_pass_struct(node, block_shape, OCC_MEMBER(block_shape, rows, row_count(node, x)),
                           OCC_MEMBER(block_shape, blocks, occ_ceil_div(depth, size)),
                           OCC_MEMBER(block_shape, columns, columns),
                           OCC_MEMBER(block_shape, block, size),
                           OCC_MEMBER(block_shape, row_bytes, row_bytes(depth, block)),
                           OCC_MEMBER(block_shape, low, occ_real(node, OCC_FLOAT, result.low)),
                           OCC_MEMBER(block_shape, high, occ_real(node, OCC_FLOAT, result.high)));
}

/* It is a node, so that the products that read one tensor share it, as duplicates do. */
void define_rounded_blocks(occ_node *node) {
    enum { ROUNDING_WORK = 32 };
    occ_value *x = occ_input(node, 0);
    int64_t block = occ_attr_int(node, "block");
    occ_expr *rows = row_count(node, x), *depth = occ_dim(x, -1);
    occ_value *matrix = occ_reshaped(node, x, OCC_AXES(rows, depth));
    occ_value *codes = occ_tensor(node, OCC_INT8, OCC_AXES(rows, row_bytes(depth, block)));
    call_in_parts(node, work_for(x, ROUNDING_WORK), (occ_index){0}, &round_blocks_kernel,
                  occ_writes(codes), occ_reads_rows(matrix, (occ_index){0}), occ_pass(depth),
                  occ_pass(occ_stride(matrix, 0)), pass_size(node, occ_attr_int(node, "zero")),
                  pass_block_shape(node, x, block, occ_size(node, 0), (layer_result){0}));
    occ_set_output(node, 0, codes);
}

static occ_expr *strip_count(occ_node *node, occ_expr *columns) {
    return occ_ceil_div(columns, occ_size(node, BLOCK_STRIP));
}

static occ_index place_in_strips(occ_node *node, occ_expr *column, occ_expr *row) {
    occ_expr *strip = occ_size(node, BLOCK_STRIP);
    return OCC_AXES(occ_div(column, strip), row, occ_mod(column, strip));
}

/* From [blocks, columns]. */
static occ_value *in_strips(occ_node *node, occ_value *given, int offset, occ_type type) {
    occ_expr *columns = occ_dim(given, 1);
    occ_index at = occ_index_over(
        node, OCC_AXES(strip_count(node, columns), occ_dim(given, 0), occ_size(node, BLOCK_STRIP)));
    occ_expr *column =
        occ_min(occ_add(occ_times(at.at[0], BLOCK_STRIP), at.at[2]), occ_plus(columns, -1));
    occ_expr *each = occ_load(given, OCC_AXES(at.at[1], column));
    return occ_formula(node, at, occ_cast(offset ? occ_plus(each, offset) : each, type));
}

static occ_value *packed_scales(occ_node *node, occ_value *scales) {
    occ_value *by_column = occ_transposed(node, scales, (const int[]){1, 0});
    occ_expr *columns = occ_dim(scales, 1), *blocks = occ_dim(scales, 0);
    occ_value *packed = occ_tensor(
        node, OCC_FLOAT, OCC_AXES(strip_count(node, columns), blocks, occ_size(node, BLOCK_STRIP)));
    occ_call(node, &pack_words_kernel, occ_writes(packed), occ_reads(by_column), occ_pass(columns),
             occ_pass(blocks), pass_size(node, false));
    occ_index at = occ_index_over(node, occ_shape_of(by_column));
    occ_offer_copy(at, occ_load(by_column, at),
                   occ_load(packed, place_in_strips(node, at.at[0], at.at[1])));
    return packed;
}

/* Byte `i` of a column as it was, from the words of `packed`. */
static occ_expr *unpacked_byte(occ_node *node, occ_value *packed, occ_index at, int bits) {
    occ_expr *four = occ_size(node, 4), *two = occ_size(node, 2), *i = occ_mod(at.at[1], four);
    occ_index word = place_in_strips(node, at.at[0], occ_div(at.at[1], four));
    if (bits == 8)
        return occ_load(packed, occ_join(word, OCC_AXES(i)));
    occ_expr *shift = occ_cast(occ_times(occ_div(i, two), 4), OCC_UINT8), *halves[2];
    for (int half = 0; half < 2; half++) {
        occ_expr *byte = occ_plus(occ_times(occ_mod(i, two), 2), half);
        halves[half] = occ_and(
            occ_binary(OCC_SHIFT_RIGHT, occ_load(packed, occ_join(word, OCC_AXES(byte))), shift),
            occ_like(shift, 15));
    }
    return occ_add(halves[0], occ_times(halves[1], 16));
}

static occ_value *packed_codes(occ_node *node, const narrow_weights *w, int bits) {
    occ_value *bytes = code_bytes(node, w, bits);
    occ_expr *columns = occ_dim(bytes, 0), *four = occ_size(node, 4);
    occ_expr *words = occ_div(occ_dim(bytes, 1), four);
    occ_value *packed =
        occ_tensor(node, OCC_UINT8,
                   OCC_AXES(strip_count(node, columns), words, occ_size(node, BLOCK_STRIP), four));
    occ_call(node, &pack_words_kernel, occ_writes(packed), occ_reads(bytes), occ_pass(columns),
             occ_pass(words), pass_size(node, bits == 4));
    occ_index at = occ_index_over(node, occ_shape_of(bytes));
    occ_offer_copy(at, occ_load(bytes, at), unpacked_byte(node, packed, at, bits));
    return packed;
}

void fuse_block_product(occ_node *node) {
    weighted_sum sum = product_layer_of(node).sum;
    const narrow_weights *w = &sum.narrow;
    if (!w->scales || !w->may_round_activations || w->block % 8 != 0 || w->block > LARGEST_BLOCK)
        return;
    int bits = occ_type_bits(occ_type_of(w->stored)) <= 4 ? 4 : 8;
    occ_value *old = occ_output(node, 0);
    occ_expr *columns = occ_dim(w->stored, 1), *depth = occ_dim(w->stored, 0);
    if (!tile_of(node, bits == 4 ? OCC_UINT4 : OCC_UINT8, OCC_DENSE_DRIVER) ||
        !repays_kernel(node, old, depth, TILE_WORK))
        return;

    /* Whether bytes are signed depends on the CPU, so only the kernel can apply their zeros. */
    int64_t zero;
    bool has_one_zero =
        bits == 4 &&
        occ_known_int(occ_load(w->zeros, occ_index_over(node, occ_shape_of(w->zeros))), &zero);
    const char *rounding = occ_format(node, ROUNDED_BLOCKS "<block = %d, zero = %d>", (int)w->block,
                                      has_one_zero ? (int)zero + code_offset_of(w) : 1);
    occ_value *a = occ_build(node, rounding, 1, as_float(node, sum.x));
    occ_value *zeros =
        has_one_zero ? NULL : in_strips(node, w->zeros, code_offset_of(w), OCC_UINT8);
    occ_value *y = occ_tensor(node, OCC_FLOAT, OCC_AXES(occ_dim(a, 0), columns));
    double work = work_for(y, occ_estimate(depth)) * (occ_estimate(occ_dim(a, 0)) < 4 ? 4 : 0.3);
    call_in_parts(node, work, (occ_index){0},
                  bits == 4 ? &multiply_nibble_blocks_kernel : &multiply_byte_blocks_kernel,
                  occ_writes(y), occ_reads(a), occ_reads(packed_codes(node, w, bits)),
                  occ_reads(packed_scales(node, w->scales)), occ_reads(zeros),
                  occ_reads(as_float(node, sum.bias)),
                  pass_block_shape(node, sum.x, w->block, columns, sum.result),
                  occ_pass_epilogue(y, columns));
    replace_with_result(node, old, y);
}
