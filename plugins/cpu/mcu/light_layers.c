/* Pools and sums of codes by the microcontrollers' kernels. */
#include <math.h>

#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/window.h>

#include "mcu.h"
#include "mcu_light.h"
#include "mcu_shapes.h"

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

static void call_max_pool(occ_node *node, const convolution *c, occ_value *y) {
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    occ_call_over(node, image, &mcu_max_pool_kernel, occ_writes_at(y, image),
                  overwritable(occ_reads_at(c->x, image), c, 1),
                  pass_size(node, occ_type_of(y) == OCC_UINT8 ? 128 : 0), pass_conv_shape(node, c));
}

/* Only ceil_mode makes a window do so. */
static bool passes_padding(const window *shape) {
    for (int axis = 0; axis < shape->rank; axis++) {
        occ_expr *end =
            occ_add(occ_mul(occ_plus(shape->output.at[axis], -1), shape->strides.at[axis]),
                    shape->kernel.at[axis]);
        occ_expr *pads = occ_add(shape->pads_begin.at[axis], shape->pads_end.at[axis]);
        if (!occ_is(occ_less_equal(end, occ_add(shape->input.at[axis], pads)), 1))
            return true;
    }
    return false;
}

static void call_average_pool(occ_node *node, const pool_layer *pool, const convolution *c,
                              occ_value *y) {
    integer_layer layer = {.c = *c, .x_zero = occ_integer(node, OCC_INT32, pool->x_zero)};
    int64_t taps = c->down.kernel * c->across.kernel;
    int shift = (int)smaller_size(fixed_point_of(pool->factor).shift, 32);
    int64_t multiplier = (int64_t)ldexp(pool->factor, shift);
    if (ldexp(255.0 * (double)taps, 32 - shift) > INT32_MAX || multiplier / taps < 4096 ||
        (pool->counts_pads && passes_padding(&pool->shape)))
        occ_decline(node, "the kernel would not divide exactly enough");
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    occ_call_over(node, image, &mcu_average_pool_kernel, occ_writes_at(y, image),
                  overwritable(occ_reads_at(c->x, image), c, 1), pass_size(node, multiplier),
                  pass_size(node, pool->counts_pads ? taps : 0),
                  pass_code_terms(node, &layer, true, false),
                  pass_code_scaling(node, &layer, shift), pass_conv_shape(node, c));
}

void fuse_mcu_pool(occ_node *node) {
    pool_layer pool = pool_layer_of(node);
    convolution c;
    if (!is_microcontroller(node) || !is_code(pool.x) || !is_code(occ_output(node, 0)) ||
        !read_axes(node, pool.x, pool.shape, occ_output(node, 0), &c) ||
        c.channels < mcu_channels(node) || !always_meets_image(&c.down, occ_dim(c.x, 1)) ||
        !always_meets_image(&c.across, occ_dim(c.x, 2)))
        return;
    c.result = pool.is_mean ? pool.result : (layer_result){.type = pool.result.type};
    occ_value *y = new_conv_result(node, &c, c.result.type);
    if (pool.is_mean)
        call_average_pool(node, &pool, &c, y);
    else
        call_max_pool(node, &c, y);
    replace_with_image(node, occ_output(node, 0), y);
}

#define TERM(name, value) OCC_MEMBER(sum_terms, name, occ_size(node, value))

/* The kernel reads signed codes, which for unsigned ones are 128 less. */
static occ_arg *pass_sum_terms(occ_node *node) {
    code_sum_layer sum = code_sum_layer_of(node);
    double a = sum.a_factor, b = sum.b_factor;
    int shift = (int)smaller_size(shift_for_sum(a, b), 20);
    int64_t a_weight = lround(ldexp(a, shift)), b_weight = lround(ldexp(b, shift));
    int64_t a_flip = occ_type_of(occ_input(node, 0)) == OCC_UINT8 ? -128 : 0;
    int64_t b_flip = occ_type_of(occ_input(node, 1)) == OCC_UINT8 ? -128 : 0;
    int64_t offset = (2 * sum.result.zero + 1) * (INT64_C(1) << (shift - 1)) -
                     (sum.a_zero + a_flip) * a_weight - (sum.b_zero + b_flip) * b_weight;
    return occ_pass_struct(node, sum_terms, TERM(a_flip, a_flip), TERM(a_weight, a_weight),
                           TERM(b_flip, b_flip), TERM(b_weight, b_weight), TERM(offset, offset),
                           TERM(shift, shift), TERM(low, (int64_t)sum.result.low),
                           TERM(high, (int64_t)sum.result.high));
}

/* Images go channels-last, as their neighbours have them. */
void fuse_mcu_add(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    occ_expr *count = occ_count(occ_output(node, 0));
    if (!is_microcontroller(node) || occ_count(a) != count || occ_count(b) != count ||
        !is_code(a) || !is_code(b) || !is_code(occ_output(node, 0)))
        return;
    bool is_image = occ_rank(a) == 4 && occ_rank(b) == 4;
    a = is_image ? occ_transposed(node, a, (const int[]){0, 2, 3, 1}) : a;
    b = is_image ? occ_transposed(node, b, (const int[]){0, 2, 3, 1}) : b;
    occ_value *y = occ_tensor(node, occ_type_of(occ_output(node, 0)), occ_shape_of(a));
    occ_call(node, &mcu_add_kernel, occ_writes(y), occ_overwritable(occ_reads(a), 0),
             occ_overwritable(occ_reads(b), 0), occ_pass(occ_count(y)), pass_sum_terms(node));
    (is_image ? replace_with_image : replace_with_result)(node, occ_output(node, 0), y);
}
