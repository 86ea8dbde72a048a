/* A cell's sigmoid and tanh, each with one division, and right to 2e-7. */
#ifndef ONNXCC_CPU_VECTOR_GATES_H
#define ONNXCC_CPU_VECTOR_GATES_H

#include "vec.h"

/* 2^octaves = 2^whole (even + odd) / (even - odd), by Pade's form of order 3. */
typedef struct {
    vf whole, even, odd;
} power_parts;

static inline power_parts parts_of_power(vf octaves) {
    const vf within = vf_clamp(octaves, -100.0f, 100.0f), whole = vf_nearest(within);
    const vf r = vf_sub(within, whole), square = vf_mul(r, r);
    const power_parts parts = {whole, vf_add(square, vf_splat(20.8136898f)),
                               vf_mul(vf_horner(square, vf_splat(0.0577622650f), 7.21347520f), r)};
    return parts;
}

static inline vf gate_of(vf x) {
    const power_parts p = parts_of_power(vf_mul(x, vf_splat(-1.44269504f)));
    const vf below = vf_sub(p.even, p.odd);
    return vf_div(below, vf_add(below, vf_scale(vf_add(p.even, p.odd), p.whole)));
}

static inline vf squashed(vf x) {
    const power_parts p = parts_of_power(vf_mul(x, vf_splat(2.88539008f)));
    const vf half = vf_splat(0.5f);
    const vf excess = vf_mul(vf_sub(vf_scale(half, p.whole), half), vf_add(p.even, p.odd));
    return vf_div(vf_add(excess, p.odd), vf_add(excess, p.even));
}

#endif
