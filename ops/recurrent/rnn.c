#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/recurrent.h"

static void rnn_step(const recurrence *layer, occ_value *input, occ_value *const before[],
                     occ_value *after[]) {
    after[0] =
        activate_gate(layer, 0, combine(layer, OCC_ADD, input, recur(layer, before[0], 0, 1)));
}

static void rnn(occ_node *node) {
    static const recurrent_cell cell = {
        .gates = 1, .states = 1, .activations = {"Tanh"}, .step = rnn_step};
    define_recurrent(node, &cell);
}

OCC_PLUGIN({.schema = &onnx_RNN, .since = 1, .define = rnn})
