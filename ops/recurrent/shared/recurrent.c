/* The inputs of all time steps go through one product. Only the recurrence is in the loop. */
#include "recurrent.h"

#include <string.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/stream.h>

enum { INPUT_X, INPUT_W, INPUT_R, INPUT_B, INPUT_LENGTHS, INPUT_STATES };
typedef enum { FORWARD, REVERSE, BIDIRECTIONAL } direction;

typedef struct {
    const recurrent_cell *cell;
    direction direction;
    int directions;
    bool batch_first;
    occ_expr *steps, *batch, *hidden;
    occ_value *x; /* [steps, batch, features] */
    occ_value *lengths;
} network;

typedef struct {
    const network *net;
    recurrence layer;
    occ_value *inputs;                  /* [steps * batch, gates * hidden] */
    occ_value *values[MOST_STATES + 1]; /* of the loop: the states, then the output of each turn */
} pass;

/* Axes of a state or of X, given with time or direction first, in the order of `layout`. */
static occ_shape laid_out(const network *net, occ_expr *leading, occ_expr *batch, occ_expr *last) {
    return net->batch_first ? OCC_AXES(batch, leading, last) : OCC_AXES(leading, batch, last);
}

static direction read_direction(occ_node *node) {
    if (!strcmp(occ_attr_string(node, "direction"), "foward")) /* the default of GRU in opset 1 */
        return FORWARD;
    return (direction)occ_attr_choice(node, "direction", "forward|reverse|bidirectional");
}

static network read_network(occ_node *node, const recurrent_cell *cell) {
    occ_value *x = working_input(node, INPUT_X), *r = occ_input(node, INPUT_R);
    check_rank(node, "X", occ_input(node, INPUT_X), 3);
    check_rank(node, "R", r, 3);
    network net = {.cell = cell,
                   .direction = read_direction(node),
                   .batch_first = occ_has_attr(node, "layout") && flag_attribute(node, "layout"),
                   .hidden = occ_has_attr(node, "hidden_size")
                                 ? size_attribute(node, "hidden_size", 1)
                                 : occ_dim(r, 2),
                   .lengths = occ_input(node, INPUT_LENGTHS)};
    net.directions = net.direction == BIDIRECTIONAL ? 2 : 1;
    net.x = net.batch_first ? occ_transposed(node, x, (const int[]){1, 0, 2}) : x;
    net.steps = occ_dim(net.x, 0);
    net.batch = occ_dim(net.x, 1);

    occ_expr *directions = occ_size(node, net.directions),
             *rows = occ_times(net.hidden, cell->gates);
    check_shape(node, "W", occ_input(node, INPUT_W), OCC_AXES(directions, rows, occ_dim(x, 2)));
    check_shape(node, "R", r, OCC_AXES(directions, rows, net.hidden));
    check_shape(node, "B", occ_input(node, INPUT_B), OCC_AXES(directions, occ_times(rows, 2)));
    check_shape(node, "sequence_lens", net.lengths, OCC_AXES(net.batch));
    for (int i = 0; i < cell->states; i++)
        check_shape(node, i ? "initial_c" : "initial_h", occ_input(node, INPUT_STATES + i),
                    laid_out(&net, directions, net.batch, net.hidden));
    return net;
}

static void read_activations(occ_node *node, const network *net, pass passes[]) {
    occ_strings given = occ_attr_strings(node, "activations");
    occ_floats alphas = occ_attr_floats(node, "activation_alpha"),
               betas = occ_attr_floats(node, "activation_beta");
    int each = 0;
    while (each < MOST_ACTIVATIONS && net->cell->activations[each])
        each++;
    /* RNN's default lists both directions, whatever the layer has. */
    if (given.count > 0 && given.count != each * net->directions &&
        !(each == 1 && given.count == 2))
        occ_refuse(node, "activations has %s, but needs %d for %s",
                   occ_plural(node, given.count, "name", "names"), each * net->directions,
                   occ_plural(node, net->directions, "direction", "directions"));
    for (int i = 0; i < each * net->directions; i++)
        passes[i / each].layer.activations[i % each] = read_activation(
            node, given.count ? given.at[i] : net->cell->activations[i % each], &alphas, &betas);
}

static occ_value *first_state(occ_node *node, const pass *self, int which) {
    const network *net = self->net;
    occ_value *given = working_input(node, INPUT_STATES + which);
    occ_index at = occ_index_over(node, OCC_AXES(net->batch, net->hidden));
    occ_index from = laid_out(net, occ_size(node, self->layer.direction), at.at[0], at.at[1]);
    return occ_formula(node, at,
                       given ? occ_load(given, from) : occ_real(node, occ_type_of(net->x), 0));
}

/* Also the reverse: the turn of a time step. */
static occ_expr *time_of(const pass *self, occ_expr *turn) {
    bool is_reversed = self->net->direction == REVERSE || self->layer.direction == 1;
    return is_reversed ? occ_sub(occ_plus(self->net->steps, -1), turn) : turn;
}

static occ_expr *is_in_sequence(const network *net, occ_expr *time, occ_expr *row) {
    if (!net->lengths)
        return occ_equal(time, time);
    return occ_less(time,
                    occ_checked(occ_load(net->lengths, OCC_AXES(row)), occ_plus(net->steps, 1)));
}

static void take_step(occ_node *node, const occ_loop *loop, occ_expr *turn,
                      occ_value *const carried[], occ_value *results[]) {
    const pass *self = loop->state;
    const network *net = self->net;
    occ_expr *time = time_of(self, turn);
    occ_index at = occ_index_over(node, OCC_AXES(net->batch, occ_dim(self->inputs, 1)));
    occ_expr *row = occ_add(occ_mul(time, net->batch), at.at[0]);
    occ_value *input = occ_formula(node, at, occ_load(self->inputs, occ_with(at, 0, row)));
    net->cell->step(&self->layer, input, carried, results);
    for (int i = 0; i < net->cell->states; i++) {
        at = occ_index_over(node, occ_shape_of(carried[i]));
        results[i] = occ_formula(node, at,
                                 occ_select(is_in_sequence(net, time, at.at[0]),
                                            occ_load(results[i], at), occ_load(carried[i], at)));
    }
    if (loop->gathered_count)
        results[net->cell->states] = results[0];
}

static void run_pass(occ_node *node, pass *self) {
    const network *net = self->net;
    recurrence *layer = &self->layer;
    int gates = net->cell->gates;
    occ_value *biases = operand_for_direction(layer, INPUT_B);
    layer->weights = operand_for_direction(layer, INPUT_R);
    layer->bias = biases ? gate_columns(layer, biases, gates, gates) : NULL;
    occ_value *rows =
        occ_reshaped(node, net->x, OCC_AXES(occ_mul(net->steps, net->batch), occ_dim(net->x, 2)));
    self->inputs =
        occ_build(node, "Gemm<transB = 1>", 13, rows, operand_for_direction(layer, INPUT_W),
                  biases ? gate_columns(layer, biases, 0, gates) : NULL);
    for (int i = 0; i < net->cell->states; i++)
        self->values[i] = first_state(node, self, i);
    occ_repeat(node, &(occ_loop){.turns = net->steps,
                                 .carried_count = net->cell->states,
                                 .gathered_count = occ_wants_output(node, 0),
                                 .values = self->values,
                                 .body = take_step,
                                 .state = self});
}

/* Past the end of its sequence, a row is 0. */
static occ_value *all_outputs(occ_node *node, const network *net, const pass passes[]) {
    occ_index at = occ_index_over(
        node, OCC_AXES(net->steps, occ_size(node, net->directions), net->batch, net->hidden));
    occ_expr *each[2] = {0};
    for (int i = 0; i < net->directions; i++)
        each[i] = occ_load(passes[i].values[net->cell->states],
                           OCC_AXES(time_of(&passes[i], at.at[0]), at.at[2], at.at[3]));
    occ_expr *element = occ_pick(at.at[1], net->directions, each);
    occ_value *y = occ_formula(
        node, at,
        occ_select(is_in_sequence(net, at.at[0], at.at[2]), element, occ_like(element, 0)));
    return net->batch_first ? occ_transposed(node, y, (const int[]){2, 0, 1, 3}) : y;
}

/* That of a sequence whose stated length is 0 is 0, as in ONNX Runtime. */
static occ_value *last_state(occ_node *node, const network *net, const pass passes[], int which) {
    occ_index at = occ_index_over(
        node, laid_out(net, occ_size(node, net->directions), net->batch, net->hidden));
    occ_expr *row = at.at[!net->batch_first], *each[2] = {0};
    for (int i = 0; i < net->directions; i++)
        each[i] = occ_load(passes[i].values[which], OCC_AXES(row, at.at[2]));
    occ_expr *element = occ_pick(at.at[net->batch_first], net->directions, each);
    return occ_formula(
        node, at,
        occ_select(is_in_sequence(net, occ_size(node, 0), row), element, occ_like(element, 0)));
}

static void offer_for_blocks(occ_node *node, const network *net) {
    if (net->direction != FORWARD || net->lengths || occ_time_axis(net->x) != 0 ||
        occ_type_of(occ_input(node, INPUT_X)) != OCC_FLOAT)
        return;
    occ_declare_window(node, 1, 1);
    for (int i = 0; i < net->cell->states; i++)
        occ_declare_carried(node, INPUT_STATES + i, 1 + i,
                            laid_out(net, occ_size(node, 1), net->batch, net->hidden));
}

void define_recurrent(occ_node *node, const recurrent_cell *cell) {
    network net = read_network(node, cell);
    offer_for_blocks(node, &net);
    pass passes[2] = {0};
    for (int i = 0; i < net.directions; i++)
        passes[i] =
            (pass){.net = &net, .layer = {.node = node, .direction = i, .hidden = net.hidden}};
    read_activations(node, &net, passes);
    for (int i = 0; i < net.directions; i++)
        run_pass(node, &passes[i]);
    if (occ_wants_output(node, 0))
        set_rounded_output(node, 0, all_outputs(node, &net, passes));
    for (int i = 0; i < cell->states; i++)
        set_rounded_output(node, 1 + i, last_state(node, &net, passes, i));
}
