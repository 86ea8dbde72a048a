/* An LSTM with 8-bit weights. Its input is quantised once, and its hidden state at each step. */
#include <string.h>

#include "activations.h"
#include "operators.h"

enum { X, W, R, BIAS, LENGTHS, FIRST_H, FIRST_C, PEEPHOLES, W_SCALE, W_ZERO, R_SCALE, R_ZERO };
enum { INPUT_GATE, OUTPUT_GATE, FORGET_GATE, CELL_GATE, GATES };
enum { HIDDEN, CELL, CARRIED, EMITTED = CARRIED, RESULTS };
enum { OF_GATES, OF_CANDIDATE, OF_CELL, ACTIVATIONS };

typedef struct {
    bool is_reversed;
    occ_expr *steps, *hidden;
    occ_value *lengths;   /* NULL if every sequence has all the steps */
    occ_value *from_x;    /* each step's gates, with the biases */
    occ_value *peepholes; /* or NULL */
    quantised r;
    activation activations[ACTIVATIONS];
} pass;

/* Each activation takes what it needs from the front of the two lists, for alpha and beta. */
static double next_parameter(occ_node *node, void *state, const char *name, double fallback) {
    (void)node;
    occ_floats *left = (occ_floats *)state + (strcmp(name, "alpha") != 0);
    if (left->count == 0)
        return fallback;
    left->count--;
    return *left->at++;
}

static void read_activations(occ_node *node, pass *p, int direction, int passes,
                             occ_floats left[2]) {
    occ_strings given = occ_attr_strings(node, "activations");
    if (given.count && given.count != ACTIVATIONS * passes)
        occ_refuse(node, "activations has %d names, but needs %d", given.count,
                   ACTIVATIONS * passes);
    for (int i = 0; i < ACTIVATIONS; i++) {
        const char *usual = i == OF_GATES ? "Sigmoid" : "Tanh";
        const char *name = given.count ? given.at[ACTIVATIONS * direction + i] : usual;
        p->activations[i] = activation_named(node, name, next_parameter, left);
    }
}

static void check_shapes(occ_node *node, occ_expr *passes, occ_expr *hidden) {
    occ_value *x = occ_input(node, X);
    check_rank(node, "X", x, 3);
    occ_expr *gates = occ_times(hidden, GATES), *batch = occ_dim(x, 1);
    check_shape(node, "W", occ_input(node, W), OCC_AXES(passes, occ_dim(x, 2), gates));
    check_shape(node, "R", occ_input(node, R), OCC_AXES(passes, hidden, gates));
    check_shape(node, "B", occ_input(node, BIAS), OCC_AXES(passes, occ_times(gates, 2)));
    check_shape(node, "sequence_lens", occ_input(node, LENGTHS), OCC_AXES(batch));
    check_shape(node, "initial_h", occ_input(node, FIRST_H), OCC_AXES(passes, batch, hidden));
    check_shape(node, "initial_c", occ_input(node, FIRST_C), OCC_AXES(passes, batch, hidden));
    check_shape(node, "P", occ_input(node, PEEPHOLES), OCC_AXES(passes, occ_times(hidden, 3)));
    for (int i = W_SCALE; i <= R_ZERO; i++)
        check_shape(node, "a scale or zero point", occ_input(node, i),
                    occ_rank(occ_input(node, i)) > 1 ? OCC_AXES(passes, gates) : OCC_AXES(passes));
}

static occ_value *own_part(occ_node *node, int position, int direction) {
    return layer_of(node, occ_input(node, position), 0, direction);
}

static quantised weights_of(occ_node *node, int codes, int scale, int direction) {
    return (quantised){own_part(node, codes, direction), own_part(node, scale, direction),
                       own_part(node, scale + 1, direction)};
}

static occ_expr *length_of(const pass *p, occ_expr *sequence) {
    return p->lengths ? occ_checked(occ_load(p->lengths, OCC_AXES(sequence)), occ_plus(p->steps, 1))
                      : p->steps;
}

/* From a turn to its step, and the reverse. A reversed pass starts at each sequence's own end. */
static occ_index in_order(const pass *p, occ_index at) {
    occ_expr *back = occ_sub(occ_plus(length_of(p, at.at[1]), -1), at.at[0]);
    return p->is_reversed ? occ_with(at, 0, occ_max(back, occ_like(back, 0))) : at;
}

static occ_expr *clipped(occ_node *node, occ_expr *x) {
    if (!occ_has_attr(node, "clip"))
        return x;
    occ_expr *limit = occ_like(x, occ_attr_float(node, "clip"));
    return occ_clamp(x, occ_neg(limit), limit);
}

static occ_value *activated(occ_node *node, const pass *p, int which, occ_value *x) {
    return occ_build(node, p->activations[which].op, p->activations[which].opset, x);
}

/* All but the cell's own gate see `cells` through a peephole. */
static occ_value *gate(occ_node *node, const pass *p, occ_value *sums, int which,
                       occ_value *cells) {
    occ_index at = occ_index_over(node, occ_shape_of(cells));
    occ_expr *column = occ_add(occ_times(p->hidden, which), at.at[1]);
    occ_expr *sum = occ_load(sums, OCC_AXES(at.at[0], column));
    if (p->peepholes && which != CELL_GATE)
        sum = occ_add(sum, occ_mul(occ_load(p->peepholes, OCC_AXES(column)), occ_load(cells, at)));
    return activated(node, p, which == CELL_GATE ? OF_CANDIDATE : OF_GATES,
                     occ_formula(node, at, clipped(node, sum)));
}

static occ_value *next_cell(occ_node *node, const pass *p, occ_value *sums, occ_value *cells) {
    occ_index at = occ_index_over(node, occ_shape_of(cells));
    occ_expr *cell = occ_load(cells, at);
    occ_expr *admitted = occ_load(gate(node, p, sums, INPUT_GATE, cells), at);
    occ_expr *kept = occ_attr_int(node, "input_forget")
                         ? occ_sub(occ_like(cell, 1), admitted)
                         : occ_load(gate(node, p, sums, FORGET_GATE, cells), at);
    occ_expr *fresh = occ_load(gate(node, p, sums, CELL_GATE, cells), at);
    return occ_formula(node, at, occ_add(occ_mul(kept, cell), occ_mul(admitted, fresh)));
}

static occ_value *next_hidden(occ_node *node, const pass *p, occ_value *sums, occ_value *cells) {
    occ_value *shown = gate(node, p, sums, OUTPUT_GATE, cells);
    return occ_build(node, "Mul", 14, shown, activated(node, p, OF_CELL, cells));
}

/* `fresh` for the sequences that have this turn, and `old`, or zeros, for those that have ended. */
static occ_value *while_running(occ_node *node, const pass *p, occ_expr *turn, occ_value *fresh,
                                occ_value *old) {
    if (!p->lengths)
        return fresh;
    occ_index at = occ_index_over(node, occ_shape_of(fresh));
    occ_expr *other = old ? occ_load(old, at) : occ_real(node, OCC_FLOAT, 0);
    return occ_formula(
        node, at, occ_select(occ_less(turn, length_of(p, at.at[0])), occ_load(fresh, at), other));
}

static void take_step(occ_node *node, const occ_loop *loop, occ_expr *turn,
                      occ_value *const carried[], occ_value *results[]) {
    const pass *p = loop->state;
    /* The batch shares one range, that of the last turn's output. */
    occ_value *last = while_running(node, p, occ_plus(turn, -1), carried[HIDDEN], NULL);
    occ_value *from_h = real_product(node, quantised_dynamically(node, last), p->r);
    occ_index at = occ_index_over(node, occ_shape_of(from_h));
    occ_expr *from_x = occ_load(p->from_x, in_order(p, occ_join(OCC_AXES(turn), at)));
    occ_value *sums = occ_formula(node, at, occ_add(from_x, occ_load(from_h, at)));

    occ_value *cell = next_cell(node, p, sums, carried[CELL]);
    results[EMITTED] = next_hidden(node, p, sums, cell);
    results[HIDDEN] = while_running(node, p, turn, results[EMITTED], carried[HIDDEN]);
    results[CELL] = while_running(node, p, turn, cell, carried[CELL]);
}

/* Steps that no sequence reaches must not widen the range of the codes. */
static occ_value *used_steps(occ_node *node) {
    occ_value *x = occ_input(node, X), *lengths = occ_input(node, LENGTHS);
    if (!lengths)
        return x;
    occ_value *longest = occ_build(node, "ReduceMax", 13, lengths);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *is_used = occ_less(occ_cast(at.at[0], OCC_INT32), occ_scalar(node, longest));
    return occ_formula(node, at,
                       occ_select(is_used, occ_load(x, at), occ_real(node, OCC_FLOAT, 0)));
}

static occ_value *gates_from_input(occ_node *node, quantised x, int direction) {
    occ_value *sums = real_product(node, x, weights_of(node, W, W_SCALE, direction));
    occ_value *biases = own_part(node, BIAS, direction);
    occ_expr *gates = occ_dim(sums, 2);
    if (!biases)
        return sums;
    occ_value *first = slice_of(node, biases, 0, occ_size(node, 0), gates);
    return plus(node, sums, plus(node, first, slice_of(node, biases, 0, gates, gates)));
}

/* Puts the results in the order of the steps, with zeros for what a sequence does not have. */
static void tidy_results(occ_node *node, const pass *p, occ_value *results[RESULTS]) {
    occ_index at = occ_index_over(node, occ_shape_of(results[EMITTED]));
    occ_expr *each = occ_load(results[EMITTED], in_order(p, at));
    each = occ_select(occ_less(at.at[0], length_of(p, at.at[1])), each, occ_like(each, 0));
    results[EMITTED] = occ_formula(node, at, each);
    for (int i = 0; i < CARRIED; i++)
        results[i] = while_running(node, p, occ_size(node, 0), results[i], NULL);
}

void dynamic_quantise_lstm(occ_node *node) {
    enum { FORWARD, REVERSE, BOTH };
    int way = occ_attr_choice(node, "direction", "forward|reverse|bidirectional");
    int passes = way == BOTH ? 2 : 1;
    pass p = {.hidden = size_attribute(node, "hidden_size", 1),
              .lengths = occ_input(node, LENGTHS)};
    occ_floats parameters[] = {occ_attr_floats(node, "activation_alpha"),
                               occ_attr_floats(node, "activation_beta")};
    check_shapes(node, occ_size(node, passes), p.hidden);
    quantised x = quantised_dynamically(node, used_steps(node));
    p.steps = occ_dim(x.codes, 0);
    occ_value *zeros =
        occ_fill(node, OCC_AXES(occ_dim(x.codes, 1), p.hidden), occ_real(node, OCC_FLOAT, 0));

    occ_value *made[RESULTS][2];
    for (int direction = 0; direction < passes; direction++) {
        p.is_reversed = way == REVERSE || direction == 1;
        read_activations(node, &p, direction, passes, parameters);
        p.from_x = gates_from_input(node, x, direction);
        p.peepholes = own_part(node, PEEPHOLES, direction);
        p.r = weights_of(node, R, R_SCALE, direction);
        occ_value *values[RESULTS] = {0};
        for (int i = 0; i < CARRIED; i++)
            values[i] =
                occ_input(node, FIRST_H + i) ? own_part(node, FIRST_H + i, direction) : zeros;
        occ_loop loop = {.turns = p.steps,
                         .carried_count = CARRIED,
                         .gathered_count = 1,
                         .values = values,
                         .body = take_step,
                         .state = &p};
        occ_repeat(node, &loop);
        tidy_results(node, &p, values);
        for (int i = 0; i < RESULTS; i++)
            made[i][direction] = values[i];
    }
    occ_set_output(node, 0, stacked(node, 1, passes, made[EMITTED]));
    occ_set_output(node, 1, stacked(node, 0, passes, made[HIDDEN]));
    occ_set_output(node, 2, stacked(node, 0, passes, made[CELL]));
}
