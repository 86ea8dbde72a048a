/* Layers of codes by the plain kernels, which use no floats. */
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

occ_value *convolve_codes_plainly(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    int shift = 62;
    occ_value *multipliers = NULL;
    if (layer->factors && !(multipliers = multipliers_for_one_shift(node, layer, &shift)))
        occ_decline(node, "its filters' scales are too far apart");
    occ_value *y = new_conv_result(node, c, layer->c.result.type);
    bool is_wide = code_size(c) == 2;
    occ_value *bias = is_wide ? starts_of(node, layer, true) : c->bias;
    occ_arg *terms = pass_code_terms(node, layer, is_wide, false);
    occ_arg *scaling = pass_code_scaling(node, layer, shift);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    if (is_depthwise(c) && !layer->w_zero) {
        occ_arg *rows = occ_reads_rows(c->x, image);
        call_in_parts(node, conv_work(c, y), image, &plain_depthwise_kernel,
                      occ_writes_at(y, image), multipliers ? overwritable(rows, c, 1) : rows,
                      transposed_bytes(node, c->w, 1, c->filters), occ_reads(bias),
                      occ_reads(multipliers), terms, scaling, pass_conv_shape(node, c),
                      occ_pass(occ_integer(node, OCC_BOOL, is_wide)));
        return y;
    }
    occ_arg *x = occ_reads_strided(c->x, image);
    x = c->groups == 1 && multipliers ? overwritable(x, c, PLAIN_PIXELS) : x;
    occ_expr *windows =
        occ_min(occ_mul(c->down.outputs, c->across.outputs), occ_size(node, PLAIN_PIXELS));
    occ_expr *scratch = occ_times(windows, occ_estimate(occ_count(c->w)) / c->filters);
    call_in_parts(node, conv_work(c, y), image, &plain_conv_kernel, occ_writes_at(y, image), x,
                  transposed_bytes(node, c->w, c->filters, c->channels / c->groups),
                  occ_reads(layer->w_zero), occ_reads(bias), occ_reads(multipliers),
                  occ_scratch(node, OCC_INT16, scratch), terms, scaling, pass_conv_shape(node, c),
                  occ_pass(occ_integer(node, OCC_BOOL, is_wide)));
    return y;
}
