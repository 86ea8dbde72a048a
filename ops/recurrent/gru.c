#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/recurrent.h"

enum { UPDATE, RESET, CANDIDATE, GATES };

static occ_value *gate_sum(const recurrence *layer, occ_value *input, occ_value *recurred,
                           int gate) {
    return combine(layer, OCC_ADD, gate_columns(layer, input, gate, 1),
                   gate_columns(layer, recurred, gate, 1));
}

static void gru_step(const recurrence *layer, occ_value *input, occ_value *const before[],
                     occ_value *after[]) {
    bool resets_last = occ_attr_int_or(layer->node, "linear_before_reset", 0);
    occ_value *state = before[0],
              *recurred = recur(layer, state, 0, resets_last ? GATES : CANDIDATE);
    occ_value *update = activate_gate(layer, 0, gate_sum(layer, input, recurred, UPDATE));
    occ_value *reset = activate_gate(layer, 0, gate_sum(layer, input, recurred, RESET));
    occ_value *memory =
        resets_last ? combine(layer, OCC_MUL, reset, gate_columns(layer, recurred, CANDIDATE, 1))
                    : recur(layer, combine(layer, OCC_MUL, reset, state), CANDIDATE, 1);
    occ_value *candidate = activate_gate(
        layer, 1, combine(layer, OCC_ADD, gate_columns(layer, input, CANDIDATE, 1), memory));
    after[0] = combine(layer, OCC_ADD, combine(layer, OCC_MUL, one_minus(layer, update), candidate),
                       combine(layer, OCC_MUL, update, state));
}

static void gru(occ_node *node) {
    static const recurrent_cell cell = {
        .gates = GATES, .states = 1, .activations = {"Sigmoid", "Tanh"}, .step = gru_step};
    define_recurrent(node, &cell);
}

OCC_PLUGIN({.schema = &onnx_GRU, .since = 1, .define = gru})
