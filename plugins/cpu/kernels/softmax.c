/* Softmax along rows. */
#ifndef ONNXCC_CPU_SOFTMAX_C
#define ONNXCC_CPU_SOFTMAX_C

#include <math.h>

#include "shapes.h"
#include "vec.h"

/* For x up to 0. Gives 0 in place of subnormal numbers, which are slow to make and to use. */
static inline vf flushed_exp(vf x) {
    const vf least = vf_splat(-87.0f);
    return vf_select(vf_less(x, least), vf_splat(0), vf_exp_bounded(vf_at_least(x, least)));
}

/* A NaN may be missed here; it still reaches the sum. */
static inline float largest_in_row(const float *x, ptrdiff_t count) {
    vf largest = vf_splat(-INFINITY);
    ptrdiff_t i = 0;
    for (; i + VF_LANES <= count; i += VF_LANES)
        largest = vf_at_least(largest, vf_load(x + i));
    if (i < count)
        largest = vf_at_least(largest,
                              vf_select(vm_first(count - i), vf_load_n(x + i, count - i), largest));
    return vf_largest(largest);
}

/* y = exp(x - largest), where `y` may be `x`. Gives their sum. */
static inline float exponentiate_run(float *y, const float *x, ptrdiff_t count, float largest) {
    const vf shift = vf_splat(largest);
    vf sum = vf_splat(0);
    ptrdiff_t i = 0;
    for (; i + VF_LANES <= count; i += VF_LANES) {
        const vf e = flushed_exp(vf_sub(vf_load(x + i), shift));
        vf_store(y + i, e);
        sum = vf_add(sum, e);
    }
    if (i < count) {
        const vf rest = vf_sub(vf_load_n(x + i, count - i), shift);
        const vf e = flushed_exp(vf_select(vm_first(count - i), rest, vf_splat(-INFINITY)));
        vf_store_n(y + i, e, count - i);
        sum = vf_add(sum, e);
    }
    return vf_sum(sum);
}

/* The same for any count. */
static inline float exponentiate_row(float *y, const float *x, ptrdiff_t count, float largest) {
    const ptrdiff_t most = (ptrdiff_t)SUM_TERMS * VF_LANES;
    float sum = 0;
    for (ptrdiff_t i = 0, run; i < count; i += run) {
        run = smaller_size(count - i, most);
        sum += exponentiate_run(y + i, x + i, run, largest);
    }
    return sum;
}

/* x = x * factor + addend, which may be NULL. */
static inline void scale_row(float *x, ptrdiff_t count, float factor, const float *addend) {
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        const ptrdiff_t lanes = smaller_size(count - i, VF_LANES);
        const vf term = addend ? vf_load_n(addend + i, lanes) : vf_splat(0);
        vf_store_n(x + i, vf_fma(vf_load_n(x + i, lanes), vf_splat(factor), term), lanes);
    }
}

static VF_SHARED void softmax_rows(float *y, const float *x, ptrdiff_t rows, ptrdiff_t columns,
                                   ptrdiff_t part, ptrdiff_t parts) {
    const index_range share = share_of(rows, 1, part, parts);
    for (ptrdiff_t row = share.first; row < share.end; row++) {
        const float *in = x + row * columns;
        float *out = y + row * columns;
        const float sum = exponentiate_row(out, in, columns, largest_in_row(in, columns));
        scale_row(out, columns, 1 / sum, NULL);
    }
}

#endif
