/* Whole time steps of an LSTM or a GRU. A vector of units is summed and activated in registers.
 * The file that includes this defines gate_of and squashed: the sigmoid, and tanh. */
#ifndef ONNXCC_CPU_CELL_C
#define ONNXCC_CPU_CELL_C

#include <stdbool.h>

#include "cell_shape.h"
#include "vec.h"

/* Real vectors wait for their sums, so they keep two of each. */
#if defined(VF_EACH_LANE) || VF_REGISTERS < 16
#define CELL_STREAMS 1
#else
#define CELL_STREAMS 2
#endif

static VF_TEMPLATE void add_cell_row(vf sums[], float x, const float *w, int gates) {
    vf weights[CELL_SUMS];
#ifdef VF_LOADS_RUNS
    vf_load_run(weights, w, gates);
#else
    VF_UNROLL
    for (ptrdiff_t i = 0; i < gates; i++)
        weights[i] = vf_load(w + i * PACK_LANES);
#endif
    VF_UNROLL
    for (int i = 0; i < gates; i++)
        sums[i] = vf_fma(vf_splat(x), weights[i], sums[i]);
}

/* Adds a row of `depth` floats times its weights to the sums from `first` on. Gives the weights
 * that follow. */
static VF_TEMPLATE const float *add_cell_rows(vf sums[][CELL_SUMS], int first, const float *x,
                                              ptrdiff_t depth, const float *w, int gates) {
    const ptrdiff_t step = (ptrdiff_t)gates * PACK_LANES;
    ptrdiff_t k = 0;
    for (; k + 2 <= depth; k += 2, w += 2 * step) {
        add_cell_row(sums[0] + first, x[k], w, gates);
        add_cell_row(sums[CELL_STREAMS - 1] + first, x[k + 1], w + step, gates);
    }
    if (k < depth)
        add_cell_row(sums[0] + first, x[k], w, gates), w += step;
    return w;
}

/* See cell_shape.h for the order of the sums. */
static VF_TEMPLATE void sum_units(vf sums[][CELL_SUMS], const float *x, const float *given,
                                  const float *h, const float *w, ptrdiff_t lanes,
                                  const cell_shape *shape, int gates) {
    VF_UNROLL
    for (ptrdiff_t i = 0; i < CELL_SUMS; i++) {
        sums[CELL_STREAMS - 1][i] = vf_splat(0);
        sums[0][i] = vf_load(w + i * PACK_LANES);
    }
    if (given) {
        VF_UNROLL
        for (int i = 0; i < gates; i++)
            sums[0][i] = vf_add(sums[0][i], vf_load_n(given + i * shape->hidden, lanes));
    }
    w = add_cell_rows(sums, 0, x, shape->features, w + (ptrdiff_t)CELL_SUMS * PACK_LANES, gates);
    add_cell_rows(sums, CELL_SUMS - gates, h, shape->hidden, w, gates);
    VF_UNROLL
    for (int i = 0; i < CELL_SUMS * (CELL_STREAMS - 1); i++)
        sums[0][i] = vf_add(sums[0][i], sums[CELL_STREAMS - 1][i]);
}

static inline void start_state(float *to, const float *from, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i += VF_LANES)
        vf_store(to + i,
                 from ? vf_load_n(from + i, smaller_size(count - i, VF_LANES)) : vf_splat(0));
}

static inline void keep_state(float *to, const float *from, ptrdiff_t count) {
    for (ptrdiff_t i = 0; to && i < count; i += VF_LANES)
        vf_store_n(to + i, vf_load(from + i), smaller_size(count - i, VF_LANES));
}

/* For one sequence. Any result may be NULL, and a first state of NULL is 0. `scratch` has three
 * states, each padded to whole strips. With 3 `gates` it is a GRU that resets after its product,
 * and has no `c`. */
static VF_TEMPLATE void run_cell(float *y, float *last_h, float *last_c, const float *x,
                                 const float *first_h, const float *first_c, const float *w,
                                 float *scratch, const cell_shape *given_shape, int gates) {
    const cell_shape shape = *given_shape;
    const ptrdiff_t room = rounded_up(shape.hidden, PACK_LANES);
    const ptrdiff_t rows = CELL_SUMS + gates * (shape.features + shape.hidden);
    float *h = scratch, *next = h + room, *const c = next + room;
    start_state(h, first_h, shape.hidden);
    if (gates == 4)
        start_state(c, first_c, shape.hidden);
    for (ptrdiff_t turn = 0; turn < shape.steps; turn++) {
        const ptrdiff_t time = shape.is_reversed ? shape.steps - 1 - turn : turn;
        const float *input = x + time * shape.x_step;
        for (ptrdiff_t unit = 0; unit < shape.hidden; unit += VF_LANES) {
            const ptrdiff_t lanes = smaller_size(shape.hidden - unit, VF_LANES);
            const ptrdiff_t within = PACK_LANES == VF_LANES ? 0 : unit % PACK_LANES;
            vf all[CELL_STREAMS][CELL_SUMS], state;
            const vf *sums = all[0];
            sum_units(all, input, shape.features ? NULL : input + unit, h,
                      w + (unit - within) * rows + within, lanes, &shape, gates);
            if (gates == 4) {
                state = vf_fma(gate_of(sums[2]), vf_load(c + unit),
                               vf_mul(gate_of(sums[0]), squashed(sums[3])));
                vf_store(c + unit, state);
                state = vf_mul(gate_of(sums[1]), squashed(state));
            } else {
                state = squashed(vf_fma(gate_of(sums[2]), sums[3], sums[0]));
                state = vf_fma(gate_of(sums[1]), vf_sub(vf_load(h + unit), state), state);
            }
            vf_store(next + unit, state);
            if (y)
                vf_store_n(y + time * shape.y_step + unit, state, lanes);
        }
        float *const last = next;
        next = h, h = last;
    }
    for (ptrdiff_t time = shape.steps; y && time < shape.y_rows; time++)
        keep_state(y + time * shape.y_step, h, shape.hidden);
    keep_state(last_h, h, shape.hidden);
    if (gates == 4)
        keep_state(last_c, c, shape.hidden);
}

#endif
