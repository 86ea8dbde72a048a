/* --state for a pair whose shapes are not both fixed. Its tensor lies in NAME_state, with room for
 * the largest size, and the run's own steps read and write it there. */
#ifndef ONNXCC_GROWING_H
#define ONNXCC_GROWING_H

#include "resolve/resolver.h"

/* One way for a run to end: in a side of its last branch, or with no such branch. */
typedef struct {
    region *steps;
    occ_value *next; /* the state after it; NULL if that stays as it is */
} ending;

typedef struct {
    const char *input_name, *output_name;
    occ_node *node;
    occ_value *past, *stored;
    symbol *length; /* NULL if the pair differs along no axis */
    int axis;
    int ending_count;
    ending endings[2];
} growing_pair;
typedef LIST(growing_pair) growing_list;

/* growing.c: takes those pairs out of the inputs, and sets their places in `outputs` to NULL. */
growing_list resolve_growing_pairs(program *owner, const scope *top, occ_value *outputs[]);
/* Once all else is defined: copies into the state what could not be appended in place. */
void store_growing_pairs(program *owner, growing_list pairs);

/* appending.c */
/* What `x` copies element for element, perhaps in another type of float. */
occ_value *original_of(occ_value *x);
/* If `next` is the past and then more, has its steps write only that more, and into the state. */
bool append_in_place(const growing_pair *pair, occ_value *next);
/* Makes `x` a formula that reads the start of `stored`, at `place` in its region. */
void read_from_state(occ_node *node, occ_value *x, occ_value *stored, region *within, step *place);

#endif
