/* The recurrent kernels for a stream's blocks. They are inlined, so their sizes are constants. */
#ifndef ONNXCC_CPU_BLOCK_CELL_C
#define ONNXCC_CPU_BLOCK_CELL_C

#include "vector_gates.h"

#include "cell.c"

/* The weights of the vector of units from `unit` on. */
static VF_TEMPLATE const float *weights_of_units(const float *w, ptrdiff_t unit,
                                                 const cell_shape *shape, int gates) {
    const ptrdiff_t within = unit % PACK_LANES;
    return w + (unit - within) * (CELL_SUMS + gates * (shape->features + shape->hidden)) + within;
}

/* Adds the rows of the state from `first` on, which `start_units` has left, and activates. */
static VF_TEMPLATE vf finish_units(vf all[][CELL_SUMS], const float *h, ptrdiff_t first,
                                   const float *w, const float *before, float *c,
                                   const cell_shape *shape, int gates) {
    const ptrdiff_t row = CELL_SUMS + gates * (shape->features + first);
    add_cell_rows(all, CELL_SUMS - gates, h + first, shape->hidden - first, w + row * PACK_LANES,
                  gates);
    vf sums[CELL_SUMS];
    VF_UNROLL
    for (int i = 0; i < CELL_SUMS; i++)
        sums[i] = CELL_STREAMS > 1 ? vf_add(all[0][i], all[CELL_STREAMS - 1][i]) : all[0][i];
    if (gates == 3) {
        const vf candidate = squashed(vf_fma(gate_of(sums[2]), sums[3], sums[0]));
        return vf_fma(gate_of(sums[1]), vf_sub(vf_load(before), candidate), candidate);
    }
    const vf admitted = vf_mul(squashed(sums[3]), gate_of(sums[0]));
    const vf cell = vf_fma(gate_of(sums[2]), vf_load(before), admitted);
    vf_store(c, cell);
    return vf_mul(squashed(cell), gate_of(sums[1]));
}

static VF_TEMPLATE void start_units(vf sums[][CELL_SUMS], const float *x, ptrdiff_t unit,
                                    const float *h, ptrdiff_t rows, const float *w,
                                    const cell_shape *shape, int gates) {
    VF_UNROLL
    for (ptrdiff_t i = 0; i < CELL_SUMS; i++) {
        sums[CELL_STREAMS - 1][i] =
            !shape->features && i < gates ? vf_load(x + unit + i * shape->hidden) : vf_splat(0);
        sums[0][i] = vf_load(w + i * PACK_LANES);
    }
    w = add_cell_rows(sums, 0, x, shape->features, w + (ptrdiff_t)CELL_SUMS * PACK_LANES, gates);
    add_cell_rows(sums, CELL_SUMS - gates, h, rows, w, gates);
}

/* A step waits for the last vector of the state before. So two vectors of units first take all the
 * other rows, which the CPU does while that vector is still being activated. */
static VF_TEMPLATE void run_block(float *y, float *last_h, float *last_c, const float *x,
                                  const float *h, const float *c, const float *w, float *scratch,
                                  const cell_shape *shape, int gates) {
    const ptrdiff_t early = shape->hidden - VF_LANES;
    if (VF_REGISTERS < 32 || CELL_STREAMS < 2 || shape->hidden % (2 * (ptrdiff_t)VF_LANES) != 0 ||
        !y || !h || (gates == 4 && !c) || shape->is_reversed || shape->y_rows != shape->steps ||
        shape->steps < 1) {
        run_cell(y, last_h, last_c, x, h, c, w, scratch, shape, gates);
        return;
    }
    for (ptrdiff_t time = 0; time < shape->steps; time++) {
        const float *input = x + time * shape->x_step, *before = gates == 4 ? c : h;
        float *next = y + time * shape->y_step;
        for (ptrdiff_t unit = 0; unit < shape->hidden; unit += 2 * (ptrdiff_t)VF_LANES) {
            vf sums[2][CELL_STREAMS][CELL_SUMS];
            VF_UNROLL
            for (ptrdiff_t i = 0; i < 2; i++)
                start_units(sums[i], input, unit + i * VF_LANES, h, early,
                            weights_of_units(w, unit + i * VF_LANES, shape, gates), shape, gates);
            VF_UNROLL
            for (ptrdiff_t i = 0; i < 2; i++) {
                const ptrdiff_t at = unit + i * VF_LANES;
                const vf state =
                    finish_units(sums[i], h, early, weights_of_units(w, at, shape, gates),
                                 before + at, gates == 4 ? last_c + at : NULL, shape, gates);
                vf_store(next + at, state);
                vf_store(last_h + at, state);
            }
        }
        h = next, c = last_c;
    }
}

static VF_TEMPLATE void lstm_block(float *y, float *last_h, float *last_c, const float *x,
                                   const float *first_h, const float *first_c, const float *w,
                                   float *scratch, const cell_shape *shape) {
    run_block(y, last_h, last_c, x, first_h, first_c, w, scratch, shape, 4);
}

static VF_TEMPLATE void gru_block(float *y, float *last_h, float *last_c, const float *x,
                                  const float *first_h, const float *first_c, const float *w,
                                  float *scratch, const cell_shape *shape) {
    run_block(y, last_h, last_c, x, first_h, first_c, w, scratch, shape, 3);
}

#endif
