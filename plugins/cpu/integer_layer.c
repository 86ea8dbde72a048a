#include "integer_layer.h"

#include <math.h>

#include <onnxcc/kit/integer_ops.h>

#include "integer_pack.h"

occ_expr *per_filter(occ_value *x, occ_expr *filter, occ_type type) {
    return x ? occ_cast(occ_load(x, OCC_AXES(filter)), type) : occ_cast(occ_like(filter, 0), type);
}

int64_t code_offset(const integer_layer *layer, bool as_signed) {
    int64_t half = code_size(&layer->c) == 1 ? 128 : 32768;
    return occ_is_signed(occ_type_of(layer->c.x)) == as_signed ? 0 : as_signed ? -half : half;
}

occ_arg *pass_code_terms(occ_node *node, const integer_layer *layer, bool as_signed,
                         bool has_small_weights) {
    int64_t offset = code_offset(layer, as_signed);
    return occ_pass_struct(
        node, code_terms,
        OCC_MEMBER(code_terms, flip, occ_size(node, offset < 0 ? -offset : offset)),
        OCC_MEMBER(code_terms, x_zero, occ_cast(occ_plus(layer->x_zero, offset), OCC_SIZE)),
        OCC_MEMBER(code_terms, y_zero, occ_size(node, layer->c.result.zero)),
        OCC_MEMBER(code_terms, has_small_weights, occ_size(node, has_small_weights)));
}

occ_value *filter_sums(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    occ_shape row = OCC_AXES(occ_size(node, c->filters));
    int64_t depth = occ_estimate(occ_count(c->w)) / c->filters;
    occ_value *sums = occ_tensor(node, OCC_INT32, row);
    occ_call(node, &sum_filters_kernel, occ_writes(sums), occ_reads(c->w),
             pass_size(node, c->filters), pass_size(node, depth));
    occ_index at = occ_index_over(node, row);
    return occ_formula(node, at,
                       occ_sub(occ_load(sums, at),
                               occ_times(per_filter(layer->w_zero, at.at[0], OCC_INT32), depth)));
}

occ_value *starts_of(occ_node *node, const integer_layer *layer, bool as_signed) {
    occ_value *sums = filter_sums(node, layer);
    occ_index at = occ_index_over(node, occ_shape_of(sums));
    occ_expr *zero = occ_plus(layer->x_zero, code_offset(layer, as_signed));
    return occ_formula(node, at,
                       occ_sub(occ_load(layer->c.bias, at), occ_mul(zero, occ_load(sums, at))));
}

occ_value *multipliers_for_one_shift(occ_node *node, const integer_layer *layer, int *shift) {
    occ_value *factors = layer->factors;
    const float *real = occ_constant_data(factors);
    int count = occ_length(node, factors);
    float least = real[0], most = real[0];
    for (int i = 0; i < count; i++) {
        least = fminf(least, real[i]);
        most = fmaxf(most, real[i]);
    }
    *shift = (int)smaller_size(*shift, fixed_point_of(most).shift);
    if (*shift < 32 && ldexp(least, *shift) < (code_size(&layer->c) == 1 ? 0x1p9 : 0x1p17))
        return NULL;
    int32_t *multipliers = occ_allocate(node, (size_t)count, sizeof *multipliers);
    for (int i = 0; i < count; i++)
        multipliers[i] = (int32_t)lround(ldexp(real[i], *shift));
    return occ_constant(node, OCC_INT32, occ_shape_of(factors), multipliers);
}

#define SCALING(name, value) OCC_MEMBER(code_scaling, name, occ_size(node, (int64_t)(value)))

occ_arg *pass_code_scaling(occ_node *node, const integer_layer *layer, int shift) {
    return occ_pass_struct(node, code_scaling, SCALING(shift, shift),
                           SCALING(zero, layer->c.result.zero), SCALING(low, layer->c.result.low),
                           SCALING(high, layer->c.result.high));
}
