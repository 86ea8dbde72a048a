/* The passes of this step, in the order that they run. */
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
/* Keeps the steps that the running fusion has made, by moving them in front of `place`. Gives the
 * last call among them, or NULL. */
step *keep_fused_steps(program *owner, step *place);

/* precedence.c */
/* Moves a fusion's step in front of `place`, with the constants that it reads. Where something else
 * that it reads is not ready by then, gives the start of a sentence that says so. */
const char *move_with_constants(step *fresh, step *place);

void choose_interface(program *owner); /* interface.c */

/* These take the live steps. Those with a result say whether they changed any. */
void choose_weights(program *owner, step_list steps);       /* fold.c */
void inline_moves(program *owner, step_list steps);         /* moves.c */
void choose_layouts(program *owner, step_list steps);       /* layout.c */
void fuse_formulas(program *owner, step_list steps);        /* fuse.c */
void lower_loads(program *owner, step_list steps);          /* lower.c */
bool fuse_epilogues(program *owner, step_list steps);       /* epilogue.c */
bool write_parts_in_place(program *owner, step_list steps); /* parts.c */
void reshape_loops(program *owner, step_list steps);        /* loops.c */
void split_long_sums(program *owner, step_list steps);      /* sums.c */

/* One float total stays accurate over this many terms. */
enum { LONGEST_PLAIN_SUM = 16384 };

/* Whether a step is the whole definition of the value that it writes. */
static inline bool is_formula(const step *each) {
    return each->kind == STEP_ASSIGN && each->target.value->formula == each;
}

/* Notes that `into` now does the work of `merged`. */
void absorb_step(step *into, step *merged);
/* tiles.c: for a formula's rectangular loops, others that suit the cache; it rewrites the step. */
occ_index tiled_loops(step *assignment, occ_index loops);
/* layout.c: of an element, in a value that has its strides. */
occ_expr *offset_of(const occ_value *x, occ_expr *const index[]);

#endif
