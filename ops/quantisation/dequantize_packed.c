/* The block formats of GGUF files. Each is the formula of one element; numbers are byte offsets. */
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "gguf_codebooks.h"

typedef struct {
    occ_node *node;
    occ_value *bytes;
    occ_expr *start; /* of the block */
    occ_expr *at;    /* the element's position in the block */
} block;

/* Reading fields, as int32 --------------------------------------------------------------------- */

static occ_expr *over(occ_expr *x, int divisor) {
    return occ_div(x, occ_like(x, divisor));
}

static occ_expr *modulo(occ_expr *x, int divisor) {
    return occ_mod(x, occ_like(x, divisor));
}

static occ_expr *low_bits(occ_expr *x, occ_expr *skipped, int count) {
    return occ_and(occ_binary(OCC_SHIFT_RIGHT, x, occ_cast(skipped, OCC_INT32)),
                   occ_like(x, (1 << count) - 1));
}

/* `high` above the `count` bits of `low`. */
static occ_expr *joined(occ_expr *high, int count, occ_expr *low) {
    return occ_or(occ_binary(OCC_SHIFT_LEFT, high, occ_like(high, count)), low);
}

static occ_expr *byte(const block *b, int offset, occ_expr *i) {
    return occ_cast(occ_load(b->bytes, OCC_AXES(occ_add(occ_plus(b->start, offset), i))),
                    OCC_INT32);
}

/* Up to 9 bits of a little-endian string of them. */
static occ_expr *bits_at(const block *b, int offset, occ_expr *position, int count) {
    occ_expr *first = over(position, 8), *last = over(occ_plus(position, count - 1), 8);
    occ_expr *bits = byte(b, offset, first);
    return low_bits(first == last ? bits : joined(byte(b, offset, last), 8, bits),
                    modulo(position, 8), count);
}

/* Field `i`, where each `run` bytes hold `run` fields in their lowest bits, then `run` in the next.
 */
static occ_expr *field(const block *b, int offset, int bits, int run, occ_expr *i) {
    occ_expr *plane = over(i, run);
    occ_expr *place = occ_add(occ_times(over(plane, 8 / bits), run), modulo(i, run));
    return low_bits(byte(b, offset, place), occ_times(modulo(plane, 8 / bits), bits), bits);
}

static occ_expr *word(const block *b, int offset, int size) {
    occ_expr *bits = byte(b, offset, occ_size(b->node, size - 1));
    for (int i = size - 2; i >= 0; i--)
        bits = joined(bits, 8, byte(b, offset, occ_size(b->node, i)));
    return bits;
}

/* The same as floats --------------------------------------------------------------------------- */

static occ_expr *real(occ_expr *x) {
    return occ_cast(x, OCC_FLOAT);
}

static occ_expr *as_half(occ_expr *bits) {
    return real(occ_bitcast(occ_cast(bits, OCC_UINT16), OCC_FLOAT16));
}

static occ_expr *half(const block *b, int offset) {
    return as_half(word(b, offset, 2));
}

static occ_expr *signed_byte(const block *b, int offset, occ_expr *i) {
    return real(occ_cast(byte(b, offset, i), OCC_INT8));
}

static occ_expr *scaled(occ_expr *scale, occ_expr *code, int zero) {
    return occ_mul(scale, real(occ_plus(code, -zero)));
}

static occ_expr *look_up(const block *b, const int8_t levels[], int count, occ_expr *code) {
    return real(
        occ_load(occ_constant(b->node, OCC_INT8, OCC_AXES(occ_size(b->node, count)), levels),
                 OCC_AXES(code)));
}

/* Evenly spaced codes -------------------------------------------------------------------------- */

static occ_expr *five_bits(const block *b, int offset) {
    return joined(field(b, offset, 1, 1, b->at), 4, field(b, offset + 4, 4, 16, b->at));
}

static occ_expr *q1_0(const block *b) {
    return scaled(half(b, 0), occ_times(field(b, 2, 1, 1, b->at), 2), 1);
}

static occ_expr *q2_0(const block *b) {
    return scaled(half(b, 0), field(b, 2, 2, 1, b->at), 1);
}

static occ_expr *q4_0(const block *b) {
    return scaled(half(b, 0), field(b, 2, 4, 16, b->at), 8);
}

static occ_expr *q4_1(const block *b) {
    return occ_add(scaled(half(b, 0), field(b, 4, 4, 16, b->at), 0), half(b, 2));
}

static occ_expr *q5_0(const block *b) {
    return scaled(half(b, 0), five_bits(b, 2), 16);
}

static occ_expr *q5_1(const block *b) {
    return occ_add(scaled(half(b, 0), five_bits(b, 4), 0), half(b, 2));
}

static occ_expr *q8_0(const block *b) {
    return occ_mul(half(b, 0), signed_byte(b, 2, b->at));
}

static occ_expr *q8_1(const block *b) {
    return occ_mul(half(b, 0), signed_byte(b, 4, b->at));
}

static occ_expr *q8_k(const block *b) {
    return occ_mul(occ_bitcast(word(b, 0, 4), OCC_FLOAT), signed_byte(b, 4, b->at));
}

/* A byte is a fraction of 256 whose digits in base 3 are codes. */
static occ_expr *ternary_digit(const block *b, int offset, int run, int first) {
    static const int8_t powers[] = {1, 3, 9, 27, 81};
    occ_expr *i = occ_plus(b->at, -first);
    occ_expr *power = occ_cast(look_up(b, powers, 5, over(i, run)), OCC_INT32);
    return over(occ_times(modulo(occ_mul(byte(b, offset, modulo(i, run)), power), 256), 3), 256);
}

static occ_expr *tq1_0(const block *b) {
    occ_expr *late = occ_select(occ_less(b->at, occ_like(b->at, 240)),
                                ternary_digit(b, 32, 16, 160), ternary_digit(b, 48, 4, 240));
    return scaled(
        half(b, 52),
        occ_select(occ_less(b->at, occ_like(b->at, 160)), ternary_digit(b, 0, 32, 0), late), 1);
}

static occ_expr *tq2_0(const block *b) {
    return scaled(half(b, 64), field(b, 0, 2, 32, b->at), 1);
}

/* Blocks whose parts have scales of their own -------------------------------------------------- */

static occ_expr *q2_k(const block *b) {
    occ_expr *part = occ_times(over(b->at, 16), 8);
    occ_expr *scale = scaled(half(b, 80), bits_at(b, 0, part, 4), 0);
    return occ_sub(scaled(scale, field(b, 16, 2, 32, b->at), 0),
                   scaled(half(b, 82), bits_at(b, 0, occ_plus(part, 4), 4), 0));
}

static occ_expr *q3_k(const block *b) {
    occ_expr *part = over(b->at, 16);
    occ_expr *scale =
        scaled(half(b, 108), joined(field(b, 104, 2, 4, part), 4, field(b, 96, 4, 8, part)), 32);
    return scaled(scale, joined(field(b, 0, 1, 32, b->at), 2, field(b, 32, 2, 32, b->at)), 4);
}

/* The part's 6-bit scale (0) or minimum (1). The last four parts have theirs in two pieces. */
static occ_expr *six_bits(const block *b, int which) {
    occ_expr *part = over(b->at, 32), *place = occ_times(modulo(part, 4), 8);
    occ_expr *pieces = joined(bits_at(b, 4 + 4 * which, occ_plus(place, 6), 2), 4,
                              bits_at(b, 12, occ_plus(place, (int64_t)4 * which), 4));
    return occ_select(occ_less(part, occ_like(part, 4)), bits_at(b, 4 + 4 * which, place, 6),
                      pieces);
}

static occ_expr *above_minimum(const block *b, occ_expr *code) {
    return occ_sub(scaled(scaled(half(b, 0), six_bits(b, 0), 0), code, 0),
                   scaled(half(b, 2), six_bits(b, 1), 0));
}

static occ_expr *q4_k(const block *b) {
    return above_minimum(b, field(b, 16, 4, 32, b->at));
}

static occ_expr *q5_k(const block *b) {
    return above_minimum(b, joined(field(b, 16, 1, 32, b->at), 4, field(b, 48, 4, 32, b->at)));
}

static occ_expr *q6_k(const block *b) {
    occ_expr *scale = occ_mul(half(b, 208), signed_byte(b, 192, over(b->at, 16)));
    return scaled(scale, joined(field(b, 128, 2, 32, b->at), 4, field(b, 0, 4, 64, b->at)), 32);
}

/* Unevenly spaced codes ------------------------------------------------------------------------ */

static occ_expr *iq4_nl(const block *b) {
    return occ_mul(half(b, 0), look_up(b, iq4_levels, 16, field(b, 2, 4, 16, b->at)));
}

static occ_expr *iq4_xs(const block *b) {
    occ_expr *part = over(b->at, 32);
    occ_expr *scale =
        scaled(half(b, 0), joined(field(b, 2, 2, 1, part), 4, field(b, 4, 4, 1, part)), 32);
    return occ_mul(scale, look_up(b, iq4_levels, 16, field(b, 8, 4, 16, b->at)));
}

/* The codes are float4e2m1, except that there is no -0. */
static occ_expr *small_float(occ_expr *code) {
    occ_expr *bits = occ_cast(occ_select(occ_equals(code, 8), occ_like(code, 0), code), OCC_UINT8);
    return real(occ_bitcast(bits, OCC_FLOAT4E2M1));
}

/* The scale is a power of two even where float8e8m0 would have NaN, so it is applied in two steps.
 */
static occ_expr *mxfp4(const block *b) {
    occ_expr *exponent = word(b, 0, 1), *is_top = occ_equals(exponent, UINT8_MAX);
    occ_expr *scale = real(occ_bitcast(
        occ_cast(occ_sub(exponent, occ_cast(is_top, OCC_INT32)), OCC_UINT8), OCC_FLOAT8E8M0));
    return occ_mul(scale,
                   occ_mul(small_float(field(b, 1, 4, 16, b->at)), occ_plus(real(is_top), 1)));
}

/* The scale is a float8e4m3fn without a sign or NaN: 0x7f is 0, and 0xff is 480. */
static occ_expr *nvfp4(const block *b) {
    occ_expr *bits = byte(b, 0, over(b->at, 16));
    occ_expr *scale = real(occ_bitcast(occ_cast(modulo(bits, 128), OCC_UINT8), OCC_FLOAT8E4M3FN));
    scale = occ_select(occ_is_nan(scale), occ_times(real(over(bits, 128)), 480), scale);
    return occ_mul(scale, small_float(field(b, 4, 4, 8, b->at)));
}

/* Codes that each name a row of a codebook ----------------------------------------------------- */

static occ_expr *from_codebook(const block *b, const codebook *book, occ_expr *row) {
    int bits = 16 / book->width;
    occ_value *rows =
        occ_constant(b->node, OCC_UINT16, OCC_AXES(occ_size(b->node, book->row_count)), book->rows);
    occ_expr *levels = occ_cast(occ_load(rows, OCC_AXES(row)), OCC_INT32);
    return look_up(b, book->levels, 1 << bits,
                   low_bits(levels, occ_times(modulo(b->at, book->width), bits), bits));
}

static occ_expr *with_sign(occ_expr *x, occ_expr *is_negative) {
    return occ_select(occ_equals(is_negative, 0), x, occ_neg(x));
}

/* Eight elements have seven sign bits, and an even number of them are negative. */
static occ_expr *sign_by_parity(const block *b, occ_expr *signs) {
    occ_expr *parity = signs;
    for (int shift = 4; shift > 0; shift /= 2)
        parity = occ_binary(OCC_XOR, parity,
                            occ_binary(OCC_SHIFT_RIGHT, parity, occ_like(parity, shift)));
    return low_bits(joined(parity, 7, signs), modulo(b->at, 8), 1);
}

/* scale * (2 * code + 1) * unit */
static occ_expr *odd_multiple(occ_expr *scale, occ_expr *code, double unit) {
    return occ_mul(scaled(scale, occ_times(code, 2), -1), occ_like(scale, unit));
}

/* Each 32 elements have a word, `step` bits after the last: four sets of signs, then a scale. */
static occ_expr *signed_by_word(const block *b, int offset, int step, double unit,
                                occ_expr *level) {
    occ_expr *start = occ_times(over(b->at, 32), step);
    occ_expr *scale = odd_multiple(half(b, 0), bits_at(b, offset, occ_plus(start, 28), 4), unit);
    occ_expr *signs =
        bits_at(b, offset, occ_add(start, occ_times(modulo(over(b->at, 8), 4), 7)), 7);
    return with_sign(occ_mul(scale, level), sign_by_parity(b, signs));
}

static occ_expr *iq2_xxs(const block *b) {
    occ_expr *row = byte(b, 2, occ_add(occ_times(over(b->at, 32), 8), modulo(over(b->at, 8), 4)));
    return signed_by_word(b, 6, 64, 0.125, from_codebook(b, &iq2xxs_grid, row));
}

static occ_expr *iq3_xxs(const block *b) {
    return signed_by_word(b, 66, 32, 0.25,
                          from_codebook(b, &iq3xxs_grid, byte(b, 2, over(b->at, 4))));
}

static occ_expr *iq2_xs(const block *b) {
    occ_expr *entry = occ_times(over(b->at, 8), 16);
    occ_expr *scale = odd_multiple(half(b, 0), field(b, 66, 4, 1, over(b->at, 16)), 0.125);
    return with_sign(occ_mul(scale, from_codebook(b, &iq2xs_grid, bits_at(b, 2, entry, 9))),
                     sign_by_parity(b, bits_at(b, 2, occ_plus(entry, 9), 7)));
}

static occ_expr *iq2_s(const block *b) {
    occ_expr *i = over(b->at, 8), *row = joined(field(b, 66, 2, 1, i), 8, byte(b, 2, i));
    occ_expr *scale = odd_multiple(half(b, 0), field(b, 74, 4, 1, over(b->at, 16)), 0.125);
    return with_sign(occ_mul(scale, from_codebook(b, &iq2s_grid, row)), field(b, 34, 1, 1, b->at));
}

static occ_expr *iq3_s(const block *b) {
    occ_expr *i = over(b->at, 4), *row = joined(field(b, 66, 1, 1, i), 8, byte(b, 2, i));
    occ_expr *scale = odd_multiple(half(b, 0), field(b, 106, 4, 1, over(b->at, 32)), 1);
    return with_sign(occ_mul(scale, from_codebook(b, &iq3s_grid, row)), field(b, 74, 1, 1, b->at));
}

static occ_expr *nudged_level(const block *b, occ_expr *scale, occ_expr *row, occ_expr *downwards) {
    return occ_mul(scale, occ_add(from_codebook(b, &iq1s_grid, row),
                                  with_sign(occ_like(scale, 0.125), downwards)));
}

static occ_expr *iq1_s(const block *b) {
    occ_expr *i = over(b->at, 8), *start = occ_times(over(b->at, 32), 16);
    occ_expr *row =
        joined(bits_at(b, 34, occ_add(start, occ_times(modulo(i, 4), 3)), 3), 8, byte(b, 2, i));
    occ_expr *scale = odd_multiple(half(b, 0), bits_at(b, 34, occ_plus(start, 12), 3), 1);
    return nudged_level(b, scale, row, bits_at(b, 34, occ_plus(start, 15), 1));
}

/* The block's scale is spread over the top four bits of four words. */
static occ_expr *iq1_m(const block *b) {
    occ_expr *i = over(b->at, 8), *part = over(b->at, 16),
             *overall = occ_integer(b->node, OCC_INT32, 0);
    for (int top = 60; top > 0; top -= 16)
        overall = joined(overall, 4, bits_at(b, 48, occ_size(b->node, top), 4));
    occ_expr *own =
        bits_at(b, 48, occ_add(occ_times(over(part, 4), 16), occ_times(modulo(part, 4), 3)), 3);
    occ_expr *row = joined(bits_at(b, 32, occ_times(i, 4), 3), 8, byte(b, 0, i));
    return nudged_level(b, odd_multiple(as_half(overall), own, 1), row,
                        bits_at(b, 32, occ_plus(occ_times(i, 4), 3), 1));
}

/* The operator --------------------------------------------------------------------------------- */

typedef struct {
    const char *name;
    int elements, bytes;
    occ_expr *(*element)(const block *b);
} format;

#define FORMAT(name, elements, bytes)                                                              \
    { "gguf:" #name, elements, bytes, name }
static const format formats[] = {
    FORMAT(q1_0, 128, 18),  FORMAT(q2_0, 64, 18),     FORMAT(q4_0, 32, 18),
    FORMAT(q4_1, 32, 20),   FORMAT(q5_0, 32, 22),     FORMAT(q5_1, 32, 24),
    FORMAT(q8_0, 32, 34),   FORMAT(q8_1, 32, 36),     FORMAT(q2_k, 256, 84),
    FORMAT(q3_k, 256, 110), FORMAT(q4_k, 256, 144),   FORMAT(q5_k, 256, 176),
    FORMAT(q6_k, 256, 210), FORMAT(q8_k, 256, 292),   FORMAT(iq1_s, 256, 50),
    FORMAT(iq1_m, 256, 56), FORMAT(iq2_xxs, 256, 66), FORMAT(iq2_xs, 256, 74),
    FORMAT(iq2_s, 256, 82), FORMAT(iq3_xxs, 256, 98), FORMAT(iq3_s, 256, 110),
    FORMAT(iq4_nl, 32, 18), FORMAT(iq4_xs, 256, 136), FORMAT(tq1_0, 256, 54),
    FORMAT(tq2_0, 256, 66), FORMAT(mxfp4, 32, 17),    FORMAT(nvfp4, 64, 36)};

static const format *format_of(occ_node *node) {
    const char *choices = formats[0].name;
    for (size_t i = 1; i < sizeof formats / sizeof *formats; i++)
        choices = occ_format(node, "%s|%s", choices, formats[i].name);
    return &formats[occ_attr_choice(node, "format", choices)];
}

static void dequantize_packed(occ_node *node) {
    const format *chosen = format_of(node);
    occ_type type = occ_attr_type(node, "output_dtype");
    if (!occ_is_float(type) || occ_type_bits(type) < 16)
        occ_refuse(node, "output_dtype is %s, but must be a float of 16 bits or more",
                   occ_type_name(type));
    occ_shape shape = shape_attribute(node, "shape");
    if (shape.rank == 0)
        occ_refuse(node, "shape must have at least one axis");
    occ_expr *elements = occ_size(node, chosen->elements);
    occ_expr *per_row = exact_quotient(node, "the last axis of shape", shape.at[shape.rank - 1],
                                       "the format's block", elements);
    occ_expr *blocks = occ_product(node, occ_with(shape, -1, per_row));
    check_shape(node, "x", occ_input(node, 0), OCC_AXES(occ_times(blocks, chosen->bytes)));

    occ_index at = occ_index_over(node, OCC_AXES(blocks, elements));
    block each = {node, occ_input(node, 0), occ_times(at.at[0], chosen->bytes), at.at[1]};
    occ_value *y = occ_formula(node, at, occ_cast(chosen->element(&each), type));
    occ_set_output(node, 0, occ_reshaped(node, y, shape));
}

OCC_PLUGIN({.schema = &onnx_DequantizePacked, .since = 29, .define = dequantize_packed})
