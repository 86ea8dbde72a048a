/* Layers of codes by the plain kernels, which use no floats. */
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

#define BOUND(name, value) OCC_MEMBER(code_bounds, name, occ_size(node, (int64_t)(value)))

occ_value *convolve_codes_plainly(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    occ_value *factors = layer->factors, *y = new_conv_result(node, c, layer->result);
    occ_arg *multipliers = occ_reads(factors ? multipliers_of(node, factors) : NULL);
    occ_arg *shifts = occ_reads(factors ? shifts_of(node, factors) : NULL);
    occ_arg *terms = pass_code_terms(node, layer, false, false);
    occ_arg *bounds = occ_pass_struct(node, code_bounds, BOUND(zero, layer->y_zero),
                                      BOUND(low, c->bounds.low), BOUND(high, c->bounds.high));
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    if (is_depthwise(c) && !layer->w_zero) {
        call_in_parts(node, conv_work(c, y), image, &plain_depthwise_kernel,
                      occ_writes_at(y, image), occ_reads_rows(c->x, image),
                      transposed_bytes(node, c->w, 1, c->filters), occ_reads(c->bias), multipliers,
                      shifts, terms, bounds, pass_conv_shape(node, c));
        return y;
    }
    occ_expr *windows =
        occ_min(occ_mul(c->down.outputs, c->across.outputs), occ_size(node, PLAIN_PIXELS));
    occ_expr *scratch = occ_times(windows, occ_estimate(occ_count(c->w)) / c->filters);
    call_in_parts(node, conv_work(c, y), image, &plain_conv_kernel, occ_writes_at(y, image),
                  occ_reads_strided(c->x, image),
                  transposed_bytes(node, c->w, c->filters, c->channels / c->groups),
                  occ_reads(layer->w_zero), occ_reads(c->bias), multipliers, shifts,
                  occ_scratch(node, OCC_INT16, scratch), terms, bounds, pass_conv_shape(node, c));
    return y;
}
