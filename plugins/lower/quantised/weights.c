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

/* A layer's numbers, before it is known what types can hold its sums. */
typedef struct {
    coded x;
    occ_value *w, *w_zero; /* as in weighted_sum */
    occ_value *factors, *shared_scales;
    int filters;
    int64_t depth;
    double *starts;
    int8_t *offsets;
} layer_terms;

static layer_terms read_terms(occ_node *node, coded x, const layer_weights *w, request asked) {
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
    layer_terms terms = {.x = x,
                         .w = signed_codes(node, w->codes),
                         .filters = (int)filters,
                         .depth = weights / filters,
                         .starts = occ_allocate(node, (size_t)filters, sizeof(double)),
                         .offsets = occ_allocate(node, (size_t)filters, sizeof(int8_t))};
    float *factors = occ_allocate(node, (size_t)filters, sizeof *factors);
    bool is_symmetric = true, is_real = w->bias && occ_is_float(occ_type_of(w->bias));
    for (int i = 0; i < filters; i++) {
        double unit = x.coding.scale * scales[i] * w->gain;
        double bias = is_real ? biases[i] * w->bias_gain / unit : biases[i], start = round(bias);
        terms.offsets[i] = (int8_t)(zeros[i] - (type == OCC_UINT8 ? 128 : 0));
        factors[i] = (float)(unit / asked.coding.scale);
        double largest_sum = 255.0 * (128 + abs(terms.offsets[i])) * (double)terms.depth;
        if (!(factors[i] > 0 && factors[i] < 256) ||
            !(fabs(start) / (is_wide(x.coding.type) ? 256 : 1) + largest_sum <= INT32_MAX))
            stay_in_float(asked, node, "its scales or its sums do not fit 32 bits");
        if (fabs(bias - start) * factors[i] > 0.5) /* steps of the result */
            stay_in_float(asked, node, "its bias is finer than its sums, and so is its result");
        terms.starts[i] = start;
        is_symmetric &= terms.offsets[i] == 0;
    }
    occ_shape row = OCC_AXES(count);
    terms.w_zero = is_symmetric ? NULL : occ_constant(node, OCC_INT8, row, terms.offsets);
    terms.factors = occ_constant(node, OCC_FLOAT, row, factors);
    if (w->is_shared)
        terms.shared_scales =
            occ_converted(node, occ_constant(node, OCC_DOUBLE, row, scales), OCC_FLOAT);
    return terms;
}

/* Whether sums of 16-bit codes fit 32 bits, both centred and merely signed. */
static bool wide_sums_fit(const layer_terms *terms) {
    const int8_t *w = occ_constant_data(terms->w);
    double above = highest_code(terms->x.coding.type) - terms->x.coding.zero_point;
    double below = terms->x.coding.zero_point - lowest_code(terms->x.coding.type);
    for (int i = 0; i < terms->filters; i++) {
        double highest = terms->starts[i], lowest = highest, sizes = 0;
        for (int64_t k = 0; k < terms->depth; k++, w++) {
            int weight = *w - terms->offsets[i];
            highest += fmax(weight * above, -weight * below);
            lowest += fmin(weight * above, -weight * below);
            sizes += abs(*w);
        }
        if (fmax(fmax(highest, -lowest), 32768 * sizes) > INT32_MAX)
            return false;
    }
    return true;
}

/* Whether a single layer can go from these codes to those that are asked for. */
static bool is_one_layer(occ_node *node, const layer_terms *terms, request asked) {
    if (is_wide(terms->x.coding.type) != is_wide(asked.coding.type))
        return false;
    return !is_wide(asked.coding.type) || (!occ_target_of(node)->is_large && wide_sums_fit(terms));
}

static occ_value *starts_as(occ_node *node, const layer_terms *terms, occ_type type) {
    return occ_converted(
        node, occ_constant(node, OCC_DOUBLE, occ_shape_of(terms->factors), terms->starts), type);
}

static weighted_sum bare_sums(occ_node *node, const layer_terms *terms, occ_value *x, int zero) {
    return (weighted_sum){.x = x,
                          .w = terms->w,
                          .x_zero = occ_integer(node, OCC_INT32, zero),
                          .w_zero = terms->w_zero,
                          .result = unclamped(OCC_INT32)};
}

/* Of wide codes less the lowest one: their high bytes, or their low ones. */
static weighted_sum sums_of_bytes(occ_node *node, const layer_terms *terms, int shift) {
    int lowest = lowest_code(terms->x.coding.type);
    occ_index at = occ_index_over(node, occ_shape_of(terms->x.codes));
    occ_expr *code = occ_cast(occ_load(terms->x.codes, at), OCC_UINT16);
    code = occ_binary(OCC_XOR, code, occ_like(code, -lowest));
    occ_expr *byte = occ_cast(occ_binary(OCC_SHIFT_RIGHT, code, occ_like(code, shift)), OCC_UINT8);
    return bare_sums(node, terms, occ_formula(node, at, byte),
                     (terms->x.coding.zero_point - lowest) >> shift & 255);
}

/* Builds a Conv, if `shape` is given, and otherwise a product. */
static occ_value *build_layer(occ_node *node, weighted_sum sum, const window *shape) {
    if (shape)
        return build_conv(
            node,
            &(conv_layer){.sum = sum, .shape = *shape, .groups = occ_attr_int(node, "group")});
    sum.w = occ_transposed(node, sum.w, (const int[]){1, 0});
    return build_product(node, &(product_layer){sum});
}

/* Multiplies bytes, which computers do fastest, and whose sums cannot overflow. */
static occ_value *through_byte_sums(occ_node *node, const layer_terms *terms, const window *shape,
                                    request asked) {
    coded x = terms->x;
    bool has_two = is_wide(x.coding.type), is_large = occ_target_of(node)->is_large;
    if (is_large && shape && occ_attr_int(node, "group") > 1)
        stay_in_float(asked, node, "this target's float vectors are faster at it");
    occ_value *low = build_layer(node,
                                 has_two ? sums_of_bytes(node, terms, 0)
                                         : bare_sums(node, terms, x.codes, x.coding.zero_point),
                                 shape);
    occ_value *high = has_two ? build_layer(node, sums_of_bytes(node, terms, 8), shape) : NULL;
    occ_index at = occ_index_over(node, occ_shape_of(low));
    occ_index filter = OCC_AXES(at.at[shape ? 1 : at.rank - 1]);
    occ_type type = is_large ? OCC_FLOAT : OCC_INT64;
    occ_expr *total = occ_cast(occ_load(low, at), type);
    if (high)
        total = occ_add(total, occ_times(occ_cast(occ_load(high, at), type), 256));
    total = occ_add(total, occ_load(starts_as(node, terms, type), filter));
    if (is_large)
        return occ_formula(
            node, at,
            code_for_steps(result_for(asked), occ_mul(total, occ_load(terms->factors, filter))));
    weighted_sum scaling = {.factors = terms->factors, .result = result_for(asked)};
    return occ_formula(node, at, filter_code(node, &scaling, total, filter.at[0]));
}

static occ_value *layer_of_codes(occ_node *node, const layer_terms *terms, const window *shape,
                                 request asked) {
    if (!is_one_layer(node, terms, asked))
        return through_byte_sums(node, terms, shape, asked);
    weighted_sum sum = bare_sums(node, terms, terms->x.codes, terms->x.coding.zero_point);
    sum.bias = starts_as(node, terms, OCC_INT32);
    sum.factors = terms->factors;
    sum.result = result_for(asked);
    sum.shared_scales = shape ? NULL : terms->shared_scales;
    return build_layer(node, sum, shape);
}

occ_value *convolved(occ_node *node, coded x, const layer_weights *w, request asked) {
    layer_terms terms = read_terms(node, x, w, asked);
    window shape = conv_window(node, x.codes, w->codes, NULL);
    return layer_of_codes(node, &terms, &shape, asked);
}

occ_value *multiplied(occ_node *node, coded x, layer_weights w, request asked) {
    layer_terms terms = read_terms(node, x, &w, asked);
    return layer_of_codes(node, &terms, NULL, asked);
}
