/* Mul, Sigmoid and Tanh of codes by the kernels that short tensors share. */
#include <math.h>

#include <onnxcc/kit/patterns.h>

#include "integer.h"
#include "short_kernel.h"

/* A table for 8-bit codes has this many entries. */
enum { LONGEST = 256 };

static bool is_short(const occ_value *y) {
    int64_t count;
    return occ_known_int(occ_count(y), &count) && count <= LONGEST;
}

static int32_t form_of(occ_coding coding) {
    return 4 * (coding.zero_point - lowest_code(coding.type)) +
           (occ_is_signed(coding.type) ? OCC_IS_SIGNED : 0) +
           (is_wide(coding.type) ? OCC_IS_WIDE : 0);
}

static occ_arg *pass_numbers(occ_node *node, int count, const int32_t *numbers) {
    return occ_reads_weights(
        occ_constant(node, OCC_INT32, OCC_AXES(occ_size(node, count)), numbers));
}

occ_value *encode_short_product(occ_node *node, coded a, coded b, double factor, request asked) {
    occ_value *old = occ_output(node, 0);
    if (!is_short(old) || !(factor < 0.125) || !same_shape(a.codes, old) ||
        !same_shape(b.codes, old))
        return NULL;
    fixed_point result = fixed_point_of(factor);
    const int32_t terms[OCC_TERMS] = {form_of(a.coding), form_of(asked.coding), result.multiplier,
                                      result.shift - 32, form_of(b.coding)};
    occ_value *y = occ_tensor(node, asked.coding.type, occ_shape_of(old));
    occ_call(node, &occ_multiply_codes_kernel, occ_writes(y), occ_reads(a.codes),
             occ_reads(b.codes), pass_numbers(node, OCC_TERMS, terms), occ_pass(occ_count(y)));
    return clamped_codes(node, y, asked);
}

/* Wide codes have no table, so they come here at any length. */
occ_value *encode_by_curve(occ_node *node, request asked) {
    bool is_sigmoid = occ_is_op(node, "Sigmoid");
    double error = (is_sigmoid ? 4e-6 : 8e-6) / asked.coding.scale; /* in steps */
    coded x = is_sigmoid || occ_is_op(node, "Tanh") ? source_of(occ_input(node, 0)) : (coded){0};
    if (!x.codes || !(is_wide(x.coding.type) || is_short(x.codes)) ||
        !(x.coding.scale * (highest_code(x.coding.type) - lowest_code(x.coding.type)) < 2048) ||
        !(error < (is_wide(x.coding.type) || is_wide(asked.coding.type) ? 0.3 : 0.01)))
        return NULL;
    int32_t curve[OCC_CURVE_ENTRIES];
    for (int i = 0; i < OCC_CURVE_ENTRIES; i++)
        curve[i] = (int32_t)lround(ldexp(tanh(i / 16.0), 30));
    fixed_point angle = fixed_point_of(ldexp(x.coding.scale, 20 - is_sigmoid));
    fixed_point result = fixed_point_of(ldexp(1.0 / asked.coding.scale, -30 - is_sigmoid));
    const int32_t terms[OCC_TERMS] = {form_of(x.coding), form_of(asked.coding), result.multiplier,
                                      result.shift - 32 + 64 * angle.shift + 4096 * is_sigmoid,
                                      angle.multiplier};
    occ_value *y = occ_tensor(node, asked.coding.type, occ_shape_of(x.codes));
    occ_call(node, &occ_curve_codes_kernel, occ_writes(y),
             occ_overwritable(occ_reads(x.codes),
                              is_wide(asked.coding.type) ? occ_estimate(occ_count(y)) + 1 : 0),
             pass_numbers(node, OCC_TERMS, terms), pass_numbers(node, OCC_CURVE_ENTRIES, curve),
             occ_pass(occ_count(y)));
    return clamped_codes(node, y, asked);
}
