/* Layers of codes by the plain kernels, which use no floats. */
#include <math.h>

#include "common/integer_ops.h"
#include "integer_layer.h"
#include "integer_pack.h"
#include "plain_integer.h"

static occ_arg *transposed_bytes(occ_node *node, occ_value *w, int64_t count, int64_t rows) {
    int64_t columns = occ_estimate(occ_count(w)) / count / rows;
    occ_value *packed = occ_tensor(node, OCC_INT8, OCC_AXES(occ_count(w)));
    occ_call(node, &transpose_bytes_kernel, occ_writes(packed), occ_reads(w),
             pass_size(node, count), pass_size(node, rows), pass_size(node, columns));
    return occ_reads(packed);
}

/* One shift serves all filters, so that compilers can vectorise it. NULL if that would round some
 * filter's factor so much that a result might move by a quarter of a step. */
static occ_value *multipliers_for_one_shift(occ_node *node, occ_value *factors, int *shift) {
    const float *real = occ_constant_data(factors);
    int count = occ_length(node, factors);
    float least = real[0], most = real[0];
    for (int i = 0; i < count; i++) {
        least = fminf(least, real[i]);
        most = fmaxf(most, real[i]);
    }
    *shift = fixed_point_of(most).shift;
    if (*shift < 32 && ldexp(least, *shift) < 512)
        return NULL;
    int32_t *multipliers = occ_allocate(node, (size_t)count, sizeof *multipliers);
    for (int i = 0; i < count; i++)
        multipliers[i] = (int32_t)lround(ldexp(real[i], *shift));
    return occ_constant(node, OCC_INT32, occ_shape_of(factors), multipliers);
}

#define SCALING(name, value) OCC_MEMBER(code_scaling, name, occ_size(node, (int64_t)(value)))

occ_value *convolve_codes_plainly(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    int shift = 1;
    occ_value *multipliers = NULL;
    if (layer->factors && !(multipliers = multipliers_for_one_shift(node, layer->factors, &shift)))
        occ_decline(node, "its filters' scales are too far apart");
    occ_value *y = new_conv_result(node, c, layer->result);
    occ_arg *terms = pass_code_terms(node, layer, false, false);
    occ_arg *scaling =
        occ_pass_struct(node, code_scaling, SCALING(shift, shift), SCALING(zero, layer->y_zero),
                        SCALING(low, c->bounds.low), SCALING(high, c->bounds.high));
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    if (is_depthwise(c) && !layer->w_zero) {
        call_in_parts(node, conv_work(c, y), image, &plain_depthwise_kernel,
                      occ_writes_at(y, image), occ_reads_rows(c->x, image),
                      transposed_bytes(node, c->w, 1, c->filters), occ_reads(c->bias),
                      occ_reads(multipliers), terms, scaling, pass_conv_shape(node, c));
        return y;
    }
    occ_expr *windows =
        occ_min(occ_mul(c->down.outputs, c->across.outputs), occ_size(node, PLAIN_PIXELS));
    occ_expr *scratch = occ_times(windows, occ_estimate(occ_count(c->w)) / c->filters);
    call_in_parts(node, conv_work(c, y), image, &plain_conv_kernel, occ_writes_at(y, image),
                  occ_reads_strided(c->x, image),
                  transposed_bytes(node, c->w, c->filters, c->channels / c->groups),
                  occ_reads(layer->w_zero), occ_reads(c->bias), occ_reads(multipliers),
                  occ_scratch(node, OCC_INT16, scratch), terms, scaling, pass_conv_shape(node, c));
    return y;
}
