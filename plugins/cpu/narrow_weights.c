#include "narrow_weights.h"

#include <onnxcc/kit/patterns.h>
#include <onnxcc/kit/quantise.h>

#include "kernels/narrow_shape.h"
#include "narrow_pack.h"

enum { FEWEST_WEIGHTS = 4096 };

/* The rows that share a scale; 0 unless each column has its own. */
static int64_t block_of(occ_node *dequantiser, int depth_axis, int64_t depth) {
    int64_t block = occ_attr_int_or(dequantiser, "block_size", 0);
    bool runs_down = (occ_attr_int_or(dequantiser, "axis", 0) + 2) % 2 == depth_axis;
    if (occ_is(occ_count(occ_input(dequantiser, 1)), 1))
        return depth;
    return block ? (runs_down ? smaller_size(block, depth) : 0) : (runs_down ? 0 : depth);
}

narrow_weights narrow_weights_behind(occ_value *w, bool is_transposed) {
    if (!occ_is_constant(w) || !occ_known_int(occ_count(w), NULL) ||
        occ_estimate(occ_count(w)) < FEWEST_WEIGHTS)
        return (narrow_weights){0};
    occ_node *source = occ_producer(w);
    if (flips_matrix(source))
        return narrow_weights_behind(occ_input(source, 0), !is_transposed);
    bool dequantises = occ_is_op(source, "DequantizeLinear") && occ_rank(w) == 2;
    if (occ_is_op(source, "Cast") && occ_type_of(w) == OCC_FLOAT)
        return narrow_weights_behind(occ_input(source, 0), is_transposed);
    narrow_weights found = {.stored = dequantises ? occ_input(source, 0) : w,
                            .is_transposed = is_transposed,
                            .block = occ_estimate(occ_dim(w, is_transposed))};
    occ_type type = occ_type_of(found.stored);
    if (type == OCC_FLOAT16 || type == OCC_BFLOAT16) {
        found.format = type == OCC_FLOAT16 ? NARROW_HALVES : NARROW_BFLOATS;
        return found;
    }
    int64_t depth = found.block;
    if (!dequantises || !occ_is_integer(type) || occ_type_bits(type) > 8 ||
        !(found.block = block_of(source, is_transposed, depth)))
        return (narrow_weights){0};
    found.dequantiser = source;
    bool pairs_up = occ_type_bits(type) <= 4 && depth % 2 == 0 && found.block % 2 == 0;
    found.format = pairs_up ? NARROW_NIBBLES : NARROW_BYTES;
    return found;
}

#define FIXED(name, value) OCC_MEMBER(narrow_shape, name, occ_size(node, value))

static narrow_operands shape_and_scratch(occ_node *node, const narrow_weights *w, int64_t depth,
                                         int64_t columns) {
    columns = rounded_up(columns, lanes_of(node));
    /* A pass may be rounded up by a vector's rows; see run_deep_panel. */
    int64_t floats = smaller_size(depth * smaller_size(columns, panel_of(node)),
                                  (PASS_VECTORS + panel_of(node)) * lanes_of(node));
    return (narrow_operands){.scratch = occ_scratch(node, OCC_FLOAT, occ_size(node, floats)),
                             .shape = occ_pass_struct(node, narrow_shape, FIXED(format, w->format),
                                                      FIXED(depth, depth), FIXED(columns, columns),
                                                      FIXED(block, w->block))};
}

narrow_operands narrow_operands_from(occ_node *node, const narrow_weights *w, occ_value *packed,
                                     int64_t depth, int64_t columns) {
    narrow_operands made = shape_and_scratch(node, w, depth, columns);
    occ_value *bits = occ_tensor(node, OCC_UINT16, occ_shape_of(packed));
    occ_call(node, &pack_16_bits_kernel, occ_writes(bits), occ_reads(packed),
             occ_pass(occ_count(packed)), pass_size(node, w->format));
    made.codes = occ_reads(bits);
    return made;
}

static int code_offset_of(const narrow_weights *w) {
    occ_type type = occ_type_of(w->stored);
    return occ_is_signed(type) ? 1 << (occ_type_bits(type) - 1) : 0;
}

/* The scales (1) or zero points (2), with a row for each block and the last column repeated. */
static occ_arg *parameters_of(occ_node *node, const narrow_weights *w, int position) {
    occ_expr *depth = occ_dim(w->stored, w->is_transposed),
             *columns = occ_dim(w->stored, !w->is_transposed);
    occ_index at = occ_index_over(node, OCC_AXES(occ_ceil_div(depth, occ_size(node, w->block)),
                                                 in_whole_vectors(node, columns)));
    occ_expr *row = occ_times(at.at[0], w->block),
             *column = occ_min(at.at[1], occ_plus(columns, -1));
    occ_expr *each =
        quantisation_parameter(w->dequantiser, occ_input(w->dequantiser, position), w->stored,
                               w->is_transposed ? OCC_AXES(column, row) : OCC_AXES(row, column));
    if (position == 2) {
        each = each ? occ_cast(each, OCC_INT32) : occ_integer(node, OCC_INT32, 0);
        each = occ_plus(each, code_offset_of(w));
    }
    occ_value *all = occ_formula(node, at, occ_cast(each, position == 1 ? OCC_FLOAT : OCC_UINT8));
    const void *data = occ_constant_data(all); /* or else each run would spread them out anew */
    return occ_reads(data ? occ_constant(node, occ_type_of(all), occ_shape_of(all), data) : all);
}

narrow_operands narrow_matrix_operands(occ_node *node, const narrow_weights *w, occ_expr *rows) {
    occ_value *b =
        w->is_transposed ? occ_transposed(node, w->stored, (const int[]){1, 0}) : w->stored;
    int64_t depth = occ_estimate(occ_dim(b, 0)), columns = occ_estimate(occ_dim(b, 1));
    occ_value *packed = packed_matrices(node, as_float(node, b));
    narrow_operands made;
    if (w->dequantiser) {
        made = shape_and_scratch(node, w, depth, columns);
        occ_expr *each = occ_size(node, w->format == NARROW_NIBBLES ? 2 : 1);
        occ_value *codes = occ_tensor(node, OCC_UINT8, OCC_AXES(occ_div(occ_count(packed), each)));
        occ_call(node, &pack_codes_kernel, occ_writes(codes), occ_reads(packed), made.shape,
                 pass_size(node, strip_of(node)), pass_size(node, code_offset_of(w)));
        made.codes = occ_reads(codes);
        made.scales = parameters_of(node, w, 1);
        made.zeros = parameters_of(node, w, 2);
    } else {
        made = narrow_operands_from(node, w, packed, depth, columns);
    }
    made.scratch = occ_is(rows, 1) ? NULL : made.scratch;
    return made;
}
