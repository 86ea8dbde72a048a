/* --stream. The model is resolved for a very long signal, and each value that grows with it becomes
 * a block of that value. Time counts in strides of the input: once `position` of them have been
 * fed, a signal has its steps up to position * rate - lag. */
#ifndef ONNXCC_STREAMER_H
#define ONNXCC_STREAMER_H

#include <onnxcc/stream.h>

#include "optimise/passes.h"

typedef struct {
    occ_value *whole;
    occ_node *node; /* stands in for its producer, so that no fusion takes a block for the whole */
    int axis;       /* of time */
    int64_t rate, lag;
    int order[OCC_MAX_RANK]; /* axis i of the block and of the history is this one of the whole */
    occ_value *block;
    step *last_step;   /* after which the block is complete */
    bool is_recurrent; /* its formula reads its own earlier steps */
    /* What readers load until its history is planned. Time counts from the start of the block. */
    occ_value *recent;
    occ_value *prefix;    /* the steps that a negative lag puts before the first block; or NULL */
    occ_expr *fill;       /* what the steps before the first must hold; or NULL */
    int64_t look_back;    /* no reader needs more steps than this before the block */
    double before, after; /* how far a step depends on the input to either side, in its steps */

    /* Set by keep_histories. */
    int64_t history;  /* in steps */
    int64_t capacity; /* of its ring; 0 if the history is moved in front of the next block */
    occ_expr *start;  /* of the block in `kept` */
    occ_value *kept;
} signal;

/* An element of a whole signal that has no end, from the elements of other signals. */
typedef struct {
    occ_index loops, at;
    occ_expr *time; /* the variable in both that runs along the signal, or NULL */
    occ_expr *element;
    occ_node *culprit; /* that made it depend on the signal's length, or NULL */
} piece;
typedef LIST(piece) piece_list;

typedef struct {
    program *owner;
    context *ctx;
    occ_node *node;
    occ_expr *strides; /* in one block */
    occ_expr *position;
    int64_t settled;  /* the position from which on every stride reads like the one before */
    step *first_step; /* which loads the position */
    region *first_run;
    bool has_time_last; /* vectors run along time, and not along channels */
    LIST(signal *) signals;
    step_list last_stores; /* into the state, which must wait until all else has read it */
    map by_whole;
    map inlined;       /* by value: the piece that takes the place of each load */
    occ_node *culprit; /* of the pieces that have just been inlined */
    map final_values;  /* what a loop carries, by which only the end of the signal could be meant */
} streamer;

static inline signal *signal_of(const streamer *self, const occ_value *whole) {
    return map_get_pointer(&self->by_whole, whole);
}

static inline occ_expr *steps_in_block(const streamer *self, int64_t rate) {
    return occ_times(self->strides, rate);
}

/* Negative while the signal waits for its inputs. */
static inline occ_expr *first_in_block(const streamer *self, int64_t rate, int64_t lag) {
    return occ_plus(occ_times(self->position, rate), -lag);
}

static inline occ_index in_stored_order(const signal *x, occ_index at) {
    occ_index stored = at;
    for (int axis = 0; axis < at.rank; axis++)
        stored.at[axis] = at.at[x->order[axis]];
    return stored;
}

/* endless.c */
occ_expr *new_time(const streamer *self);
/* Decides all that a long enough signal decides, and inlines the moves. */
occ_expr *without_end(streamer *self, occ_expr *x);
/* One for each writer if all run along the whole of time, and else one that chooses among them. */
piece_list pieces_of(streamer *self, occ_value *y);
/* Turns padding at the start into what a signal's history begins with. */
occ_expr *without_padding(streamer *self, occ_expr *x);
bool reads_signal(const streamer *self, occ_expr *x);
void require_endless(streamer *self, occ_node *node, occ_expr *x);
OCC_NORETURN void refuse_whole_signal(occ_node *node);

/* lag.c */
typedef struct {
    signal *source;
    occ_expr *time;  /* the reader's variable */
    occ_expr *index; /* along the source's time */
    occ_expr *guard; /* it is only read if this holds */
} reading;
typedef LIST(reading) reading_list;
void add_readings(streamer *self, occ_expr *time, occ_expr *element, reading_list *found);
/* Gives `y` the least lag from `least` up at which all that it reads is there. */
void find_lag(streamer *self, signal *y, reading_list readings, int64_t least);

/* signals.c */
signal *new_signal(streamer *self, occ_node *node, occ_value *whole);
/* Variables over a block, in the order of the whole's axes. */
occ_index index_over_block(const signal *x);
/* `element` with `time` at a step of the whole signal, from what its sources have at hand. */
occ_expr *within_block(streamer *self, occ_expr *element, occ_expr *time, occ_expr *now);
/* An element that comes before the first block. */
occ_expr *early_element(const signal *x, occ_index at);
/* The first `count` steps of a piece, which come before any input. */
piece early_piece(streamer *self, piece whole, int64_t count);
/* Makes the block from a tensor that has the whole's order of axes. */
void take_block(streamer *self, signal *x, occ_value *block);
void stream_value(streamer *self, occ_node *node, occ_value *y);

/* windows.c: false if the node's own steps must be streamed instead. */
bool stream_window(streamer *self, occ_node *node);

/* recurrence.c */
void stream_loop(streamer *self, step *loop);
void keep_carried(program *owner, const occ_node *node, occ_value *x);
/* Has only the first run do the one writer that a carried value has so far. */
void start_with(streamer *self, step *start);
void move_to_end(step *moved, region *into);
/* 0 in place of a float so small that its products could be subnormal. */
occ_expr *flushed(occ_expr *x);

/* history.c */
void put_in_state(program *owner, occ_value *x);
void keep_histories(streamer *self);

#endif
