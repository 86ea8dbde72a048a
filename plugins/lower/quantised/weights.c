#include "weights.h"

#include <math.h>
#include <stdlib.h>

/* One number for each filter, from a constant with that many or with one. */
static const double *per_filter(occ_node *node, occ_value *x, int filters) {
    double *numbers = occ_allocate(node, (size_t)filters, sizeof *numbers);
    double only = 0;
    bool is_single = !x || (occ_is(occ_count(x), 1) && occ_known_real(occ_element(x, 0), &only));
    const double *given = is_single ? NULL : occ_constant_data(occ_converted(node, x, OCC_DOUBLE));
    for (int i = 0; i < filters; i++)
        numbers[i] = given ? given[occ_is(occ_count(x), 1) ? 0 : i] : only;
    return numbers;
}

static bool suits_filters(const occ_value *x, occ_expr *filters) {
    return !x || (occ_is_constant(x) && (occ_is(occ_count(x), 1) || occ_count(x) == filters));
}

static weighted_sum sum_of_codes(occ_node *node, coded x, const layer_weights *w, request asked) {
    occ_type type = occ_type_of(w->codes);
    occ_expr *count = occ_dim(w->codes, 0);
    int64_t weights, filters;
    if ((type != OCC_INT8 && type != OCC_UINT8) || !occ_is_constant(w->codes) ||
        !occ_known_int(occ_count(w->codes), &weights) || weights == 0 ||
        !occ_known_int(count, &filters) || !suits_filters(w->scale, count) ||
        !suits_filters(w->zero_point, count) || !suits_filters(w->bias, count))
        stay_in_float(asked, node,
                      "its weights are not 8-bit constants with a scale for each filter");

    const double *scales = per_filter(node, w->scale, (int)filters);
    const double *zeros = per_filter(node, w->zero_point, (int)filters);
    const double *biases = per_filter(node, w->bias, (int)filters);
    int32_t *starts = occ_allocate(node, (size_t)filters, sizeof *starts);
    float *factors = occ_allocate(node, (size_t)filters, sizeof *factors);
    int8_t *offsets = occ_allocate(node, (size_t)filters, sizeof *offsets);
    bool is_symmetric = true, is_real = w->bias && occ_is_float(occ_type_of(w->bias));
    for (int i = 0; i < filters; i++) {
        double unit = x.coding.scale * scales[i] * w->gain;
        double bias = is_real ? biases[i] * w->bias_gain / unit : biases[i], start = round(bias);
        offsets[i] = (int8_t)(zeros[i] - (type == OCC_UINT8 ? 128 : 0));
        factors[i] = (float)(unit / asked.coding.scale);
        double largest_term = 255.0 * (128 + abs(offsets[i]));
        if (!(factors[i] > 0 && factors[i] < 256) ||
            !(fabs(start) + largest_term * (double)weights / (double)filters <= INT32_MAX))
            stay_in_float(asked, node, "its scales or its sums do not fit 32 bits");
        if (fabs(bias - start) * factors[i] > 0.5) /* steps of the result */
            stay_in_float(asked, node, "its bias is finer than its sums, and so is its result");
        starts[i] = (int32_t)start;
        is_symmetric &= offsets[i] == 0;
    }
    occ_shape row = OCC_AXES(count);
    return (weighted_sum){.x = x.codes,
                          .w = signed_codes(node, w->codes),
                          .bias = occ_constant(node, OCC_INT32, row, starts),
                          .x_zero = occ_integer(node, OCC_INT32, x.coding.zero_point),
                          .w_zero =
                              is_symmetric ? NULL : occ_constant(node, OCC_INT8, row, offsets),
                          .factors = occ_constant(node, OCC_FLOAT, row, factors),
                          .result = result_for(asked)};
}

occ_value *convolved(occ_node *node, coded x, const layer_weights *w, request asked) {
    conv_layer layer = {.sum = sum_of_codes(node, x, w, asked),
                        .shape = conv_window(node, x.codes, w->codes, NULL),
                        .groups = occ_attr_int(node, "group")};
    return build_conv(node, &layer);
}

occ_value *multiplied(occ_node *node, coded x, layer_weights w, request asked) {
    product_layer layer = {sum_of_codes(node, x, &w, asked)};
    layer.sum.w = occ_transposed(node, layer.sum.w, (const int[]){1, 0});
    return build_product(node, &layer);
}
