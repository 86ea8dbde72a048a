#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/recurrent.h"

enum { INPUT, OUTPUT, FORGET, CANDIDATE, GATES };
enum { PEEPHOLES = 7 }; /* the position of that operand */

static occ_value *gate_of(const recurrence *layer, occ_value *sums, int gate, occ_value *cell) {
    occ_value *sum = gate_columns(layer, sums, gate, 1),
              *peepholes = operand_for_direction(layer, PEEPHOLES);
    if (peepholes)
        sum = combine(layer, OCC_ADD, sum,
                      combine(layer, OCC_MUL, cell, gate_columns(layer, peepholes, gate, 1)));
    return activate_gate(layer, 0, sum);
}

static void lstm_step(const recurrence *layer, occ_value *input, occ_value *const before[],
                      occ_value *after[]) {
    occ_value *sums = combine(layer, OCC_ADD, input, recur(layer, before[0], 0, GATES));
    occ_value *admit = gate_of(layer, sums, INPUT, before[1]);
    occ_value *keep = flag_attribute(layer->node, "input_forget")
                          ? one_minus(layer, admit)
                          : gate_of(layer, sums, FORGET, before[1]);
    occ_value *candidate = activate_gate(layer, 1, gate_columns(layer, sums, CANDIDATE, 1));
    occ_value *cell = combine(layer, OCC_ADD, combine(layer, OCC_MUL, keep, before[1]),
                              combine(layer, OCC_MUL, admit, candidate));
    after[0] =
        combine(layer, OCC_MUL, gate_of(layer, sums, OUTPUT, cell), activate(layer, 2, cell));
    after[1] = cell;
}

static void lstm(occ_node *node) {
    static const recurrent_cell cell = {
        .gates = GATES, .states = 2, .activations = {"Sigmoid", "Tanh", "Tanh"}, .step = lstm_step};
    occ_value *r = occ_input(node, 2);
    check_rank(node, "R", r, 3);
    check_shape(node, "P", occ_input(node, PEEPHOLES),
                OCC_AXES(occ_dim(r, 0), occ_times(occ_dim(r, 2), 3)));
    define_recurrent(node, &cell);
}

OCC_PLUGIN({.schema = &onnx_LSTM, .since = 1, .define = lstm})
