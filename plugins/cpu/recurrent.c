/* LSTM and GRU layers of the usual kind, by the fused cells. */
#include <strings.h>

#include <onnxcc/kit/frames.h>
#include <onnxcc/stream.h>

#include "block_cell.h"
#include "fusions.h"
#include "kernels/cell_shape.h"
#include "scalar_cell.h"
#include "tuning.h"
#include "vector_cell.h"

enum { INPUT_X, INPUT_W, INPUT_R, INPUT_B, INPUT_LENGTHS, INPUT_H, INPUT_C, INPUT_PEEPHOLES };
enum { MOST_STATES = 2 };

typedef struct {
    int gates, states, directions;
    bool is_reversed, batch_first;
    int64_t hidden, features; /* no features, if the inputs are multiplied ahead */
    occ_expr *steps, *batch;
    occ_value *x[2], *w[2]; /* for each direction: [steps, batch, ...], and the packed weights */
} cell_layer;

static bool has_usual_activations(occ_node *node, int each) {
    occ_strings names = occ_attr_strings(node, "activations");
    for (int i = 0; i < names.count; i++)
        if (strcasecmp(names.at[i], i % each ? "Tanh" : "Sigmoid") != 0)
            return false;
    return true;
}

static bool is_usual(occ_node *node, const cell_layer *layer) {
    for (int i = INPUT_W; i <= INPUT_B; i++)
        if (occ_input(node, i) && !occ_is_constant(occ_input(node, i)))
            return false;
    return occ_type_of(occ_input(node, INPUT_X)) == OCC_FLOAT && !occ_input(node, INPUT_LENGTHS) &&
           !occ_input(node, INPUT_PEEPHOLES) && !occ_has_attr(node, "clip") &&
           !occ_attr_int_or(node, "input_forget", 0) &&
           (layer->states == 2 || occ_attr_int_or(node, "linear_before_reset", 0)) &&
           has_usual_activations(node, layer->states + 1);
}

/* On computers, matrix products are as fast for wide layers, and faster for many sequences. */
static bool repays_cell(occ_node *node, const cell_layer *layer) {
    enum { WIDEST = 256, MOST_SEQUENCES = 3 };
    if (is_frugal(node))
        return (double)occ_estimate(layer->steps) * (double)layer->hidden * (double)layer->hidden >=
               100;
    return layer->hidden <= WIDEST &&
           occ_is(occ_less_equal(layer->batch, occ_size(node, MOST_SEQUENCES)), 1);
}

/* The gate whose rows of W feed a sum; see cell_shape.h. */
static occ_expr *input_gate(const cell_layer *layer, occ_expr *sum) {
    return layer->gates == 4 ? sum : occ_mod(occ_plus(sum, 2), occ_like(sum, 3));
}

static occ_expr *gate_row(const cell_layer *layer, occ_expr *gate, occ_expr *unit) {
    return occ_add(occ_times(gate, layer->hidden), unit);
}

static occ_expr *bias_of(occ_node *node, const cell_layer *layer, occ_expr *direction,
                         occ_expr *sum, occ_expr *unit) {
    occ_value *b = occ_input(node, INPUT_B);
    occ_expr *zero = occ_real(node, OCC_FLOAT, 0), *gates = occ_size(node, layer->gates);
    if (!b)
        return zero;
    occ_expr *state_gate = occ_plus(sum, layer->gates - CELL_SUMS);
    occ_expr *own = occ_load(b, OCC_AXES(direction, gate_row(layer, input_gate(layer, sum), unit)));
    occ_expr *recurred =
        occ_load(b, OCC_AXES(direction, gate_row(layer, occ_add(state_gate, gates), unit)));
    return occ_add(occ_select(occ_less(sum, gates), own, zero),
                   occ_select(occ_within(state_gate, gates), recurred, zero));
}

/* A strip's rows of one kind, as [strips, count * gates, lanes]. `position` is that of an input. */
static occ_value *strip_rows(occ_node *node, const cell_layer *layer, int direction, int position,
                             int64_t count) {
    int64_t lanes = lanes_of(node), each = position == INPUT_B ? CELL_SUMS : layer->gates;
    occ_index at = occ_index_over(node, OCC_AXES(occ_size(node, pieces_of(layer->hidden, lanes)),
                                                 occ_size(node, count), occ_size(node, each),
                                                 occ_size(node, lanes)));
    occ_expr *unit = occ_add(occ_times(at.at[0], lanes), at.at[3]),
             *way = occ_size(node, direction);
    occ_expr *gate = position == INPUT_W ? input_gate(layer, at.at[2]) : at.at[2];
    occ_expr *weight = position == INPUT_B
                           ? bias_of(node, layer, way, gate, unit)
                           : occ_load(occ_input(node, position),
                                      OCC_AXES(way, gate_row(layer, gate, unit), at.at[1]));
    occ_value *rows = occ_formula(
        node, at,
        occ_select(occ_less(unit, occ_size(node, layer->hidden)), weight, occ_like(weight, 0)));
    return occ_reshaped(node, rows,
                        OCC_AXES(occ_dim(rows, 0), occ_size(node, count * each * lanes)));
}

/* Through a kernel, so that it is stored however much padding it has. */
static occ_value *packed_cell(occ_node *node, const cell_layer *layer, int direction) {
    occ_value *all =
        occ_build(node, "Concat<axis = 1>", 13, strip_rows(node, layer, direction, INPUT_B, 1),
                  strip_rows(node, layer, direction, INPUT_W, layer->features),
                  strip_rows(node, layer, direction, INPUT_R, layer->hidden));
    occ_expr *one = occ_size(node, 1);
    return packed_matrices(node, occ_reshaped(node, all, OCC_AXES(one, occ_count(all))));
}

static occ_value *multiplied_ahead(occ_node *node, const cell_layer *layer, int direction,
                                   occ_value *x) {
    occ_expr *gates = occ_size(node, layer->gates), *hidden = occ_size(node, layer->hidden);
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(x, 2), gates, hidden));
    occ_index from = OCC_AXES(occ_size(node, direction),
                              gate_row(layer, input_gate(layer, at.at[1]), at.at[2]), at.at[0]);
    occ_value *w = occ_formula(node, at, occ_load(occ_input(node, INPUT_W), from));
    return occ_build(node, "MatMul", 13, x,
                     occ_reshaped(node, w, OCC_AXES(occ_dim(x, 2), occ_mul(gates, hidden))));
}

static occ_value *new_states(occ_node *node, const cell_layer *layer) {
    return occ_tensor(
        node, OCC_FLOAT,
        OCC_AXES(occ_size(node, layer->directions), layer->batch, occ_size(node, layer->hidden)));
}

static const occ_kernel *kernel_for(const occ_node *node, const cell_layer *layer) {
    if (is_microcontroller(node) && !occ_target_of(node)->vector_formulas)
        return layer->states == 2 ? &scalar_lstm_steps_kernel : &scalar_gru_steps_kernel;
    if (occ_is_streamed(node) && !is_frugal(node))
        return layer->states == 2 ? &lstm_block_kernel : &gru_block_kernel;
    return layer->states == 2 ? &lstm_steps_kernel : &gru_steps_kernel;
}

#define MEMBER(name, value) OCC_MEMBER(cell_shape, name, value)

/* Runs `count` steps from `first`. `results` gets the states, and an output of `rows` steps. States
 * are [directions, batch, hidden], and `before` may hold NULLs. */
static void call_cells(occ_node *node, const cell_layer *layer, occ_expr *first, occ_expr *count,
                       occ_expr *rows, occ_value *const before[], occ_value *results[]) {
    occ_value *h = new_states(node, layer),
              *c = layer->states == 2 ? new_states(node, layer) : NULL;
    occ_value *y = occ_wants_output(node, 0)
                       ? occ_tensor(node, OCC_FLOAT, occ_join(OCC_AXES(rows), occ_shape_of(h)))
                       : NULL;
    for (int i = 0; i < layer->directions; i++) {
        occ_index row = occ_index_over(node, OCC_AXES(layer->batch));
        occ_index state = OCC_AXES(occ_size(node, i), row.at[0]);
        occ_arg *shape = occ_pass_struct(
            node, cell_shape, MEMBER(steps, count),
            MEMBER(features, occ_size(node, layer->features)), MEMBER(hidden, occ_dim(h, 2)),
            MEMBER(x_step, occ_stride(layer->x[i], 0)), MEMBER(y_step, occ_count(h)),
            MEMBER(y_rows, rows),
            MEMBER(is_reversed, occ_size(node, layer->is_reversed || i == 1)));
        occ_call_over(node, row, kernel_for(node, layer),
                      occ_writes_at(y, occ_join(OCC_AXES(occ_size(node, 0)), state)),
                      occ_writes_at(h, state), occ_writes_at(c, state),
                      occ_reads_rows(layer->x[i], OCC_AXES(first, row.at[0])),
                      occ_reads_rows(before[0], state), occ_reads_rows(c ? before[1] : NULL, state),
                      occ_reads(layer->w[i]),
                      occ_scratch(node, OCC_FLOAT,
                                  occ_size(node, 3 * rounded_up(layer->hidden, lanes_of(node)))),
                      shape);
    }
    results[0] = h, results[1] = c, results[layer->states] = y;
}

typedef struct {
    const cell_layer *layer;
    frame_chain *chain;
    occ_expr *block;
} blocked_layer;

static occ_value *as_output(occ_node *node, const cell_layer *layer, occ_value *y) {
    return layer->batch_first ? occ_transposed(node, y, (const int[]){2, 0, 1, 3}) : y;
}

static void take_block(occ_node *node, const occ_loop *loop, occ_expr *turn,
                       occ_value *const carried[], occ_value *results[]) {
    const blocked_layer *self = loop->state;
    const cell_layer *layer = self->layer;
    occ_expr *first = occ_mul(turn, self->block);
    call_cells(node, layer, first, occ_min(self->block, occ_sub(layer->steps, first)), self->block,
               carried, results);
    results[layer->states] =
        chain_on_frames(self->chain, as_output(node, layer, results[layer->states]), NULL);
}

/* Where RAM is scarce and each step's output soon shrinks, only a few steps of it are kept. Gives
 * what the last of the `results` then stands for. */
static occ_value *run_layer(occ_node *node, const cell_layer *layer, occ_value *before[],
                            occ_value *results[]) {
    enum { BLOCK = 8 };
    occ_value *y = occ_wants_output(node, 0) ? occ_output(node, 0) : NULL;
    blocked_layer blocks = {layer, NULL, occ_size(node, BLOCK)};
    if (y && is_frugal(node) && layer->directions == 1 && !layer->is_reversed &&
        occ_estimate(layer->steps) > INT64_C(2) * BLOCK)
        blocks.chain = chain_after(node, y, layer->batch_first);
    if (!blocks.chain ||
        2 * occ_estimate(occ_count(chain_end(blocks.chain))) > occ_estimate(occ_count(y))) {
        call_cells(node, layer, occ_size(node, 0), layer->steps, layer->steps, before, results);
        results[layer->states] = y ? as_output(node, layer, results[layer->states]) : NULL;
        return y;
    }
    occ_shape state = OCC_AXES(occ_size(node, 1), layer->batch, occ_size(node, layer->hidden));
    for (int i = 0; i < layer->states; i++)
        results[i] = before[i] ? before[i] : occ_fill(node, state, occ_real(node, OCC_FLOAT, 0));
    occ_repeat(node, &(occ_loop){.turns = occ_ceil_div(layer->steps, blocks.block),
                                 .carried_count = layer->states,
                                 .gathered_count = 1,
                                 .values = results,
                                 .body = take_block,
                                 .state = &blocks});
    results[layer->states] = chain_of_blocks(blocks.chain, results[layer->states]);
    return chain_end(blocks.chain);
}

static occ_value *with_batch_second(occ_node *node, const cell_layer *layer, occ_value *x) {
    return x && layer->batch_first ? occ_transposed(node, x, (const int[]){1, 0, 2}) : x;
}

static void fuse_cells(occ_node *node, int gates) {
    enum { MOST_FEATURES_IN_STEP = 16 };
    cell_layer layer = {.gates = gates,
                        .states = gates - 2,
                        .is_reversed = !strcasecmp(occ_attr_string(node, "direction"), "reverse"),
                        .batch_first = occ_attr_int_or(node, "layout", 0)};
    if (!tile_of(node, OCC_FLOAT, OCC_DENSE_DRIVER) || !is_usual(node, &layer) ||
        !occ_known_int(occ_dim(occ_input(node, INPUT_R), 2), &layer.hidden) ||
        !occ_known_int(occ_dim(occ_input(node, INPUT_W), 2), &layer.features) || !layer.features)
        return;
    occ_value *x = with_batch_second(node, &layer, occ_input(node, INPUT_X));
    layer.steps = occ_dim(x, 0), layer.batch = occ_dim(x, 1);
    layer.directions = (int)occ_estimate(occ_dim(occ_input(node, INPUT_R), 0));
    if (!repays_cell(node, &layer) || occ_is(occ_count(x), 0))
        return;
    if (!is_frugal(node) && layer.features > MOST_FEATURES_IN_STEP && !occ_is(layer.steps, 1))
        layer.features = 0;
    for (int i = 0; i < layer.directions; i++) {
        layer.x[i] = layer.features ? x : multiplied_ahead(node, &layer, i, x);
        layer.w[i] = packed_cell(node, &layer, i);
    }
    occ_value *before[MOST_STATES] = {0}, *results[MOST_STATES + 1] = {0};
    for (int i = 0; i < layer.states; i++)
        before[i] = with_batch_second(node, &layer, occ_input(node, INPUT_H + i));
    occ_value *end = run_layer(node, &layer, before, results);
    for (int i = 0; i < layer.states; i++)
        results[i] = with_batch_second(node, &layer, results[i]);
    /* The new steps go before whichever is replaced first, so that must be the earliest. */
    bool is_own = end && end == occ_output(node, 0);
    if (is_own)
        occ_replace(node, end, results[layer.states]);
    for (int i = 0; i < layer.states; i++)
        if (occ_wants_output(node, 1 + i))
            occ_replace(node, occ_output(node, 1 + i), results[i]);
    if (end && !is_own)
        occ_replace(node, end, results[layer.states]);
}

void fuse_lstm(occ_node *node) {
    fuse_cells(node, 4);
}

void fuse_gru(occ_node *node) {
    fuse_cells(node, 3);
}
