/* Sequences, optionals and maps. Each is made of tensors, its parts, and only those reach the
 * later steps: branches and loops carry parts, and each part at the interface is a port. */
#ifndef ONNXCC_IR_COMPOUND_H
#define ONNXCC_IR_COMPOUND_H

#include <onnxcc/compound.h>

#include "ir/program.h"

/* A row of a sequence's table: where an item starts among the elements, its rank, its sizes. */
enum {
    ITEM_START,
    ITEM_RANK,
    ITEM_SIZES,
    ITEM_MOST_RANK = 8,
    ITEM_COLUMNS = ITEM_SIZES + ITEM_MOST_RANK
};

/* What every item of a sequence has in common. */
enum { NO_ITEMS = -2, MIXED_RANKS = -1 };
typedef struct {
    int rank;
    occ_expr *sizes[OCC_MAX_RANK]; /* static; NULL where they may differ */
} outline;

typedef struct compound {
    occ_form form;
    occ_expr *is_present;
    occ_value *content;

    bool is_listed;
    value_list items;
    occ_value *elements, *table; /* of a sequence that is not listed */
    outline common;

    occ_value *keys, *values;
} compound;

/* compound.c */
occ_value *new_compound(program *owner, occ_type type, compound parts);
/* "seq(float)" */
const char *show_compound(const occ_value *x);

/* sequence.c */
outline outline_of(const occ_value *tensor);
outline join_outlines(outline a, outline b);
occ_value *packed_sequence(program *owner, occ_value *elements, occ_value *table, outline common);
/* The same sequence, with its elements and table. */
const compound *pack_sequence(occ_node *node, occ_value *sequence);

/* parts.c */
/* What a branch or a loop must know to take a value apart and put it together again. */
typedef struct {
    bool is_optional, is_sequence;
    occ_type type;
    outline common; /* of the items, or of the tensor; NO_ITEMS for an optional that is empty */
} structure;
structure structure_of(occ_node *node, const occ_value *x);
/* One that holds both. */
structure join_structures(occ_node *node, structure a, structure b);
void add_parts(occ_node *node, occ_value *x, structure as, value_list *parts);
/* Takes what it needs from the front of `*parts`. */
occ_value *from_parts(occ_node *node, structure as, occ_value *const **parts);

#endif
