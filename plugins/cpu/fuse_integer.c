/* The layers of statically quantised models, and the products of dynamically quantised ones. */
#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/quantise.h>

#include "cortex_m/cortex.h"
#include "fusions.h"
#include "integer_layer.h"

/* The plain kernels take their sums in 32 bits that must not overflow. */
static bool suits_kernels(occ_node *node, const occ_value *w, int filter_axis) {
    enum { DEEPEST = INT32_MAX / (255 * 128) };
    int64_t weights, filters;
    if (!occ_is_constant(w) || !occ_known_int(occ_count(w), &weights) || weights == 0 ||
        !occ_known_int(occ_dim(w, filter_axis), &filters))
        return false;
    int64_t depth = weights / filters;
    return depth <= DEEPEST && has_work_for_kernel(node, occ_output(node, 0), occ_size(node, depth),
                                                   cortex_core_of(node) ? 1 : ROW_WORK);
}

static occ_value *result_of(occ_node *node, const integer_layer *layer) {
    occ_value *y = convolve_on_cortex(node, layer);
    return y ? y : (is_frugal(node) ? convolve_codes_plainly : convolve_codes)(node, layer);
}

void fuse_integer_conv(occ_node *node) {
    occ_value *w = occ_input(node, INTEGER_CONV_W), *y = occ_output(node, 0);
    integer_layer layer = {.w_zero = occ_input(node, INTEGER_CONV_W_ZERO),
                           .factors = occ_input(node, INTEGER_CONV_FACTORS)};
    if (!suits_kernels(node, w, 0) || !read_window(node, node, w, &layer.c))
        return;
    layer.c.bias = occ_input(node, INTEGER_CONV_BIAS);
    read_code_attributes(node, &layer);
    replace_with_image(node, y, result_of(node, &layer));
}

static bool is_zero(occ_value *x) {
    const int8_t *data = occ_constant_data(x);
    for (int64_t i = 0; data && i < occ_estimate(occ_count(x)); i++)
        if (data[i] != 0)
            return false;
    return data != NULL;
}

/* For ConvInteger and MatMulInteger, whose other operands `layer` has. */
static bool read_zero_points(occ_node *node, integer_layer *layer) {
    occ_value *x_zero = occ_input(node, 2), *w_zero = occ_input(node, 3);
    occ_shape row = OCC_AXES(occ_size(node, layer->c.filters));
    if ((x_zero && !occ_is(occ_count(x_zero), 1)) ||
        (w_zero && !occ_is(occ_count(w_zero), 1) && !is_row(w_zero, row.at[0])))
        return false;
    layer->x_zero =
        x_zero ? centred(occ_scalar(node, x_zero), NULL) : occ_integer(node, OCC_INT32, 0);
    occ_index at = occ_index_over(node, row);
    occ_expr *zero =
        !w_zero ? occ_integer(node, occ_type_of(layer->c.w), 0)
                : occ_load_broadcast(occ_reshaped(node, w_zero, OCC_AXES(occ_count(w_zero))), at);
    w_zero = signed_codes(node, occ_formula(node, at, zero));
    layer->w_zero = is_zero(w_zero) ? NULL : w_zero;
    layer->c.w = signed_codes(node, layer->c.w);
    layer->c.bias = occ_fill(node, row, occ_integer(node, OCC_INT32, 0));
    layer->c.bounds.low = layer->c.bounds.high = 0;
    layer->result = OCC_INT32;
    return true;
}

void fuse_conv_integer(occ_node *node) {
    occ_value *w = occ_input(node, 1), *y = occ_output(node, 0);
    integer_layer layer = {0};
    if (suits_kernels(node, w, 0) && read_window(node, node, w, &layer.c) &&
        read_zero_points(node, &layer))
        replace_with_image(node, y, result_of(node, &layer));
}

/* The rows become the pixels of an image one line high. */
void fuse_matmul_integer(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1), *y = occ_output(node, 0);
    occ_expr *zero = occ_size(node, 0), *one = occ_size(node, 1);
    occ_expr *rows = occ_product(node, occ_part(occ_shape_of(a), 0, occ_rank(a) - 1));
    integer_layer layer = {
        .c = {.groups = 1, .down = {1, 1, 1, zero, one}, .across = {1, 1, 1, zero, rows}}};
    if (occ_rank(b) != 2 || !occ_known_int(occ_dim(b, 0), &layer.c.channels) ||
        !occ_known_int(occ_dim(b, 1), &layer.c.filters) || !suits_kernels(node, b, 1))
        return;
    layer.c.x = occ_reshaped(node, a, OCC_AXES(one, one, rows, occ_dim(b, 0)));
    layer.c.w = occ_transposed(node, b, (const int[]){1, 0});
    if (read_zero_points(node, &layer))
        replace_with_result(node, y, result_of(node, &layer));
}
