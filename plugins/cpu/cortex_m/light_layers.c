/* Pools and sums of codes by the Cortex-M kernels. */
#include <math.h>

#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/window.h>

#include "cortex.h"
#include "cortex_light.h"
#include "cortex_shapes.h"

static bool is_code(const occ_value *x) {
    return occ_type_of(x) == OCC_INT8 || occ_type_of(x) == OCC_UINT8;
}

/* True unless the pads are so wide, or the taps so far apart, that a window could miss the image.
 */
static bool always_meets_image(const conv_axis *axis, occ_expr *size) {
    occ_expr *last_start = occ_sub(occ_times(occ_plus(axis->outputs, -1), axis->stride), axis->pad);
    return axis->dilation == 1 &&
           occ_is(occ_less(axis->pad, occ_like(size, (double)axis->kernel)), 1) &&
           occ_is(occ_less(last_start, size), 1);
}

static bool read_pool(occ_node *node, convolution *c) {
    const cortex_core *core = cortex_core_of(node);
    occ_value *x = occ_input(node, 0);
    return core && is_code(x) && read_axes(node, x, pool_window(node, x), occ_output(node, 0), c) &&
           c->channels >= core->channels && always_meets_image(&c->down, occ_dim(c->x, 1)) &&
           always_meets_image(&c->across, occ_dim(c->x, 2));
}

void fuse_cortex_max_pool(occ_node *node) {
    convolution c;
    if (occ_wants_output(node, 1) || !read_pool(node, &c))
        return;
    c.bounds.low = c.bounds.high = 0;
    occ_value *y = new_conv_result(node, &c, occ_type_of(c.x));
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    occ_call_over(node, image, &cortex_max_pool_kernel, occ_writes_at(y, image),
                  overwritable(occ_reads_at(c.x, image), &c, 1),
                  pass_size(node, occ_type_of(y) == OCC_UINT8 ? 128 : 0),
                  pass_conv_shape(node, &c));
    replace_with_image(node, occ_output(node, 0), y);
}

void fuse_cortex_average_pool(occ_node *node) {
    integer_layer layer = {0};
    const convolution *c = &layer.c;
    bool counts_pads = occ_attr_int(node, "count_include_pad");
    if (!read_pool(node, &layer.c) || (counts_pads && occ_attr_int(node, "ceil_mode")))
        return;
    read_code_attributes(node, &layer);
    int64_t taps = c->down.kernel * c->across.kernel;
    double factor = occ_attr_float(node, "factor");
    int shift = (int)smaller_size(fixed_point_of(factor).shift, 32);
    int64_t multiplier = (int64_t)ldexp(factor, shift);
    if (ldexp(255.0 * (double)taps, 32 - shift) > INT32_MAX || multiplier / taps < 4096)
        return;
    occ_value *y = new_conv_result(node, c, layer.result);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    occ_call_over(node, image, &cortex_average_pool_kernel, occ_writes_at(y, image),
                  overwritable(occ_reads_at(c->x, image), c, 1), pass_size(node, multiplier),
                  pass_size(node, counts_pads ? taps : 0),
                  pass_code_terms(node, &layer, true, false),
                  pass_code_scaling(node, &layer, shift), pass_conv_shape(node, c));
    replace_with_image(node, occ_output(node, 0), y);
}

#define TERM(name, value) OCC_MEMBER(sum_terms, name, occ_size(node, value))

/* The kernel reads signed codes, which for unsigned ones are 128 less. */
static occ_arg *pass_sum_terms(occ_node *node) {
    double a = occ_attr_float(node, "a_factor"), b = occ_attr_float(node, "b_factor");
    int shift = (int)smaller_size(shift_for_sum(a, b), 20);
    int64_t a_weight = lround(ldexp(a, shift)), b_weight = lround(ldexp(b, shift));
    int64_t a_flip = occ_type_of(occ_input(node, 0)) == OCC_UINT8 ? -128 : 0;
    int64_t b_flip = occ_type_of(occ_input(node, 1)) == OCC_UINT8 ? -128 : 0;
    int64_t offset = (2 * occ_attr_int(node, "y_zero") + 1) * (INT64_C(1) << (shift - 1)) -
                     (occ_attr_int(node, "a_zero") + a_flip) * a_weight -
                     (occ_attr_int(node, "b_zero") + b_flip) * b_weight;
    return occ_pass_struct(node, sum_terms, TERM(a_flip, a_flip), TERM(a_weight, a_weight),
                           TERM(b_flip, b_flip), TERM(b_weight, b_weight), TERM(offset, offset),
                           TERM(shift, shift), TERM(low, occ_attr_int(node, "low")),
                           TERM(high, occ_attr_int(node, "high")));
}

/* Images go channels-last, as their neighbours have them. */
void fuse_cortex_add(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    if (!cortex_core_of(node) || !same_shape(a, b))
        return;
    bool is_image = occ_rank(a) == 4;
    a = is_image ? occ_transposed(node, a, (const int[]){0, 2, 3, 1}) : a;
    b = is_image ? occ_transposed(node, b, (const int[]){0, 2, 3, 1}) : b;
    occ_value *y = occ_tensor(node, occ_type_of(occ_output(node, 0)), occ_shape_of(a));
    occ_call(node, &cortex_add_kernel, occ_writes(y), occ_overwritable(occ_reads(a), 0),
             occ_overwritable(occ_reads(b), 0), occ_pass(occ_count(y)), pass_sum_terms(node));
    (is_image ? replace_with_image : replace_with_result)(node, occ_output(node, 0), y);
}
