/* A cell's sigmoid and tanh on a core without vectors. */
#ifndef ONNXCC_CPU_SCALAR_GATES_H
#define ONNXCC_CPU_SCALAR_GATES_H

#include "vec.h"

static VF_TEMPLATE vf gate_of(vf x) {
    const vf y = {{inline_gate(x.lane[0]), inline_gate(x.lane[1])}};
    return y;
}

static VF_TEMPLATE vf squashed(vf x) {
    const vf y = {{inline_tanh(x.lane[0]), inline_tanh(x.lane[1])}};
    return y;
}

#endif
