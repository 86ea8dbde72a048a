/* The passes that optimise.c lists, and what they share. */
#ifndef ONNXCC_PASSES_H
#define ONNXCC_PASSES_H

#include "optimise/optimise.h"

/* live.c: finds the steps that the outputs need, and who reads each value. The list
 * holds until the next call. */
step_list mark_live(program *owner);
/* The same, and drops the others. Not while fusions run, for one may read a value that was dead. */
step_list remove_dead_steps(program *owner);

/* fusions.c */
void run_fusions(program *owner, occ_phase phase);
/* The same for one node, going by the latest mark_live. */
void offer_to_fusions(occ_node *node, occ_phase phase);
/* Keeps the steps that the running fusion has made, by moving them in front of `place`. Gives the
 * last call among them, or NULL. */
step *keep_fused_steps(program *owner, step *place);

/* Has `old` stand for `replacement` from now on, by a step at the end of the current region. */
void redefine_value(occ_node *node, occ_value *old, occ_value *replacement);
/* Whether they have one type and rank, and no sizes that are known to differ. */
bool could_be_alike(const occ_value *a, const occ_value *b);

/* subgraphs/hand_over.c: gives their turns to the accelerators of that kind. */
void run_accelerators(program *owner, bool takes_stated_nodes);

/* numbering.c: maps each output of a duplicate node to the first value that equals it. */
map number_values(program *owner);
/* `x` itself, if the map has no other. */
const occ_value *first_equal(const map *firsts, const occ_value *x);

/* precedence.c */
/* Moves a fusion's step in front of `place`, with the constants that it reads. Where something else
 * that it reads is not ready by then, gives the start of a sentence that says so. */
const char *move_with_constants(step *fresh, step *place);

void choose_interface(program *owner); /* interface.c */
void cut_into_blocks(program *owner);  /* blocks/blocks.c */
void narrow_values(program *owner);    /* narrow.c */

/* These take the live steps. */
void arrange_states(program *owner, step_list steps);       /* state.c */
void merge_duplicates(program *owner, step_list steps);     /* merge.c */
void choose_weights(program *owner, step_list steps);       /* fold.c */
void inline_moves(program *owner, step_list steps);         /* moves.c */
void choose_layouts(program *owner, step_list steps);       /* layout.c */
void fuse_formulas(program *owner, step_list steps);        /* fuse.c */
void lower_loads(program *owner, step_list steps);          /* lower.c */
void fuse_epilogues(program *owner, step_list steps);       /* epilogue.c */
void write_parts_in_place(program *owner, step_list steps); /* parts.c */
void reshape_loops(program *owner, step_list steps);        /* loops.c */
void split_borders(program *owner, step_list steps);        /* borders.c */
void split_long_sums(program *owner, step_list steps);      /* sums.c */
void share_state_buffers(program *owner, step_list steps);  /* carried.c */

/* One float total stays accurate over this many terms. */
enum { LONGEST_PLAIN_SUM = 16384 };

/* Whether a step is the whole definition of the value that it writes. */
static inline bool is_formula(const step *each) {
    return each->kind == STEP_ASSIGN && each->target.value->formula == each;
}

/* tables.c: has lookups read what occ_offer_copy has offered, which may then be stored alone. */
void share_tables(program *owner, step_list steps);
/* failures.c, for steps that have their addresses. It leaves out the steps within a step. */
bool can_fail(step *each);
/* A step in no region that fails whenever `each` would, and writes nothing; NULL if there is none.
 */
step *check_for(const step *each);
/* Notes that `into` now does the work of `merged`. */
void absorb_step(step *into, step *merged);
/* tiles.c: for a formula's rectangular loops, others that suit the cache; it rewrites the step. */
occ_index tiled_loops(step *assignment, occ_index loops);
/* gathers.c: may have a formula read a transposed copy of a tensor. Gives the copying step or NULL.
 */
step *transpose_sampled_tensor(step *assignment);
/* stages.c: may move part of a formula's reduction into a step before it. Gives that or NULL. */
step *stage_reduction(step *assignment);
/* layout.c: gives a value its strides, from its axes listed outermost first. */
void set_axis_order(occ_value *y, const int order[]);
/* layout.c: of an element, in a value that has its strides. */
occ_expr *offset_of(const occ_value *x, occ_expr *const index[]);

#endif
