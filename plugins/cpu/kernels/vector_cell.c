/* The recurrent kernels; see run_cell. */
#ifndef ONNXCC_CPU_VECTOR_CELL_C
#define ONNXCC_CPU_VECTOR_CELL_C

#include "vector_gates.h"

#include "cell.c"

static VF_SHARED void lstm_steps(float *y, float *last_h, float *last_c, const float *x,
                                 const float *first_h, const float *first_c, const float *w,
                                 float *scratch, const cell_shape *shape) {
    run_cell(y, last_h, last_c, x, first_h, first_c, w, scratch, shape, 4);
}

static VF_SHARED void gru_steps(float *y, float *last_h, float *last_c, const float *x,
                                const float *first_h, const float *first_c, const float *w,
                                float *scratch, const cell_shape *shape) {
    run_cell(y, last_h, last_c, x, first_h, first_c, w, scratch, shape, 3);
}

#endif
