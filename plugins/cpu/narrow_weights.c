#include "narrow_weights.h"

#include "kernels/narrow_shape.h"
#include "narrow_pack.h"

narrow_weights if_worth_keeping(narrow_weights w) {
    enum { FEWEST_WEIGHTS = 4096 };
    return w.stored && occ_estimate(occ_count(w.stored)) >= FEWEST_WEIGHTS ? w
                                                                           : (narrow_weights){0};
}

/* See narrow_shape.h. */
static int format_of(const narrow_weights *w) {
    occ_type type = occ_type_of(w->stored);
    if (!w->scales)
        return type == OCC_FLOAT16 ? NARROW_HALVES : NARROW_BFLOATS;
    bool pairs_up = occ_type_bits(type) <= 4 && occ_estimate(occ_dim(w->stored, 0)) % 2 == 0 &&
                    w->block % 2 == 0;
    return pairs_up ? NARROW_NIBBLES : NARROW_BYTES;
}

/* A pass may be rounded up by a vector's rows; see run_deep_panel. */
int64_t widened_floats(const occ_node *node) {
    return (PASS_VECTORS + panel_of(node)) * lanes_of(node);
}

#define FIXED(name, value) OCC_MEMBER(narrow_shape, name, occ_size(node, value))

static narrow_operands shape_and_scratch(occ_node *node, const narrow_weights *w, int64_t depth,
                                         int64_t columns) {
    columns = rounded_up(columns, lanes_of(node));
    int64_t floats =
        smaller_size(depth * smaller_size(columns, panel_of(node)), widened_floats(node));
    return (narrow_operands){.scratch = occ_scratch(node, OCC_FLOAT, occ_size(node, floats)),
                             .shape =
                                 occ_pass_struct(node, narrow_shape, FIXED(format, format_of(w)),
                                                 FIXED(depth, depth), FIXED(columns, columns),
                                                 FIXED(block, w->scales ? w->block : depth))};
}

narrow_operands narrow_operands_from(occ_node *node, const narrow_weights *w, occ_value *packed,
                                     int64_t depth, int64_t columns) {
    narrow_operands made = shape_and_scratch(node, w, depth, columns);
    occ_value *bits = occ_tensor(node, OCC_UINT16, occ_shape_of(packed));
    occ_call(node, &pack_16_bits_kernel, occ_writes(bits), occ_reads(packed),
             occ_pass(occ_count(packed)), pass_size(node, format_of(w)));
    made.codes = occ_reads(bits);
    return made;
}

int code_offset_of(const narrow_weights *w) {
    occ_type type = occ_type_of(w->stored);
    return occ_is_signed(type) ? 1 << (occ_type_bits(type) - 1) : 0;
}

occ_value *code_bytes(occ_node *node, const narrow_weights *w, int bits) {
    if (w->bytes && bits == occ_type_bits(occ_type_of(w->stored)))
        return w->bytes;
    occ_expr *depth = occ_dim(w->stored, 0);
    int64_t each = 8 / bits, bytes = rounded_up(occ_estimate(depth), w->block) / each;
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(w->stored, 1), occ_size(node, bytes)));
    occ_expr *byte = occ_integer(node, OCC_INT32, 0);
    for (int i = 0; i < each; i++) {
        occ_expr *row = occ_min(occ_plus(occ_times(at.at[1], each), i), occ_plus(depth, -1));
        occ_expr *code = occ_cast(occ_load(w->stored, OCC_AXES(row, at.at[0])), OCC_INT32);
        byte = occ_add(byte, occ_times(occ_plus(code, code_offset_of(w)), 1 << bits * i));
    }
    return occ_formula(node, at, occ_cast(byte, OCC_UINT8));
}

/* The scales or the zeros, padded to whole vectors. */
static occ_arg *block_parameters(occ_node *node, occ_value *given, int offset, occ_type type) {
    occ_expr *columns = occ_dim(given, 1);
    occ_index at =
        occ_index_over(node, OCC_AXES(occ_dim(given, 0), in_whole_vectors(node, columns)));
    occ_expr *each = occ_load(given, occ_with(at, 1, occ_min(at.at[1], occ_plus(columns, -1))));
    occ_value *all = occ_formula(node, at, occ_cast(offset ? occ_plus(each, offset) : each, type));
    const void *data = occ_constant_data(all); /* or else each run would spread them out anew */
    return occ_reads(data ? occ_constant(node, type, occ_shape_of(all), data) : all);
}

narrow_operands narrow_matrix_operands(occ_node *node, const narrow_weights *w, occ_expr *rows) {
    occ_value *b = w->stored;
    int64_t depth = occ_estimate(occ_dim(b, 0)), columns = occ_estimate(occ_dim(b, 1));
    narrow_operands made;
    if (w->scales) {
        made = shape_and_scratch(node, w, depth, columns);
        int bits = format_of(w) == NARROW_NIBBLES ? 4 : 8;
        int64_t count = depth * bits / 8 * rounded_up(columns, lanes_of(node));
        occ_value *bytes = code_bytes(node, w, bits);
        occ_value *codes = occ_tensor(node, OCC_UINT8, OCC_AXES(occ_size(node, count)));
        occ_call(node, &pack_codes_kernel, occ_writes(codes), occ_reads(bytes),
                 pass_size(node, columns), occ_pass(occ_dim(bytes, 1)), made.shape,
                 pass_size(node, strip_of(node)));
        made.codes = occ_reads(codes);
        made.scales = block_parameters(node, w->scales, 0, OCC_FLOAT);
        made.zeros = block_parameters(node, w->zeros, code_offset_of(w), OCC_UINT8);
    } else {
        made =
            narrow_operands_from(node, w, packed_matrices(node, as_float(node, b)), depth, columns);
    }
    made.scratch = occ_is(rows, 1) ? NULL : made.scratch;
    return made;
}
