/* What RNN, GRU and LSTM share: operands, directions, layouts, sequence lengths and activations. */
#ifndef ONNXCC_OPS_RECURRENT_H
#define ONNXCC_OPS_RECURRENT_H

#include <onnxcc/plugin.h>

enum { MOST_ACTIVATIONS = 3, MOST_STATES = 2 };

typedef struct {
    int kind;
    double alpha, beta;
} activation;

/* One direction of a layer. Its matrices hold a block of `hidden` rows or columns for each gate. */
typedef struct {
    occ_node *node;
    int direction;
    occ_expr *hidden;
    occ_value *weights; /* R: [gates * hidden, hidden] */
    occ_value *bias;    /* Rb: [gates * hidden], or NULL */
    activation activations[MOST_ACTIVATIONS];
} recurrence;

typedef struct {
    int gates, states;
    const char *activations[MOST_ACTIVATIONS]; /* the defaults; NULL past the last */
    /* One time step. `input` is X * W^T + Wb, as [batch, gates * hidden]. Each state is
     * [batch, hidden], and the first is the step's output. */
    void (*step)(const recurrence *layer, occ_value *input, occ_value *const before[],
                 occ_value *after[]);
} recurrent_cell;

void define_recurrent(occ_node *node, const recurrent_cell *cell);

/* Takes the parameters that it needs off the front of the two lists. */
activation read_activation(occ_node *node, const char *name, occ_floats *alphas, occ_floats *betas);
/* The layer's part of an input whose first axis is the direction; NULL if that is omitted. */
occ_value *operand_for_direction(const recurrence *layer, int position);
/* The columns of `x` that belong to `count` gates, from the gate `first` on. */
occ_value *gate_columns(const recurrence *layer, occ_value *x, int first, int count);
/* state * R^T + Rb, for `count` gates from `first` on. */
occ_value *recur(const recurrence *layer, occ_value *state, int first, int count);
/* Element by element, where `b` may be a single row. */
occ_value *combine(const recurrence *layer, occ_op op, occ_value *a, occ_value *b);
occ_value *one_minus(const recurrence *layer, occ_value *x);
/* The layer's activation number `which`; for a gate, the attribute `clip` applies first. */
occ_value *activate(const recurrence *layer, int which, occ_value *x);
occ_value *activate_gate(const recurrence *layer, int which, occ_value *x);

#endif
