/* The passes of this step, in the order that they run. */
#ifndef ONNXCC_PASSES_H
#define ONNXCC_PASSES_H

#include "optimise/optimise.h"

/* live.c: finds the steps that the outputs need, and who reads each value. */
step_list mark_live(program *owner);
step_list remove_dead_steps(program *owner);

/* fusions.c */
void run_fusions(program *owner, occ_phase phase);
/* Keeps the steps that the running fusion has made, by moving them in front of `place`. Gives the
 * last call among them, or NULL. */
step *keep_fused_steps(program *owner, step *place);

void choose_interface(program *owner);     /* interface.c */
void choose_weights(program *owner);       /* fold.c */
void inline_moves(program *owner);         /* moves.c */
void choose_layouts(program *owner);       /* layout.c */
void fuse_formulas(program *owner);        /* fuse.c */
void lower_loads(program *owner);          /* lower.c */
void fuse_epilogues(program *owner);       /* epilogue.c */
void write_parts_in_place(program *owner); /* parts.c */
void reshape_loops(program *owner);        /* loops.c */

/* Whether a step is the whole definition of the value that it writes. */
static inline bool is_formula(const step *each) {
    return each->kind == STEP_ASSIGN && each->target.value->formula == each;
}

/* Notes that `into` now does the work of `merged`. */
void absorb_step(step *into, step *merged);
/* layout.c: of an element, in a value that has its strides. */
occ_expr *offset_of(const occ_value *x, occ_expr *const index[]);

#endif
