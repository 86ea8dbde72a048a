/* Gives every buffer a place in one workspace, shared between those that are never needed
 * at the same time. */
#ifndef ONNXCC_PLAN_H
#define ONNXCC_PLAN_H

#include "ir/program.h"

typedef struct {
    step_list steps;
    LIST(struct buffer *) buffers; /* of the workspace; see buffers.h */
    value_list weights;            /* in order of first use */
    int alignment;                 /* of each buffer */
    bool aligns_workspace; /* that is more than malloc gives, so the run rounds its pointer up */
    occ_expr *workspace_bytes; /* static, and never 0 */
    int64_t most_bytes;        /* over all valid dimensions; -1 if there is no bound */
    occ_expr **port_counts;    /* elements to allocate for each input, then each output */
    occ_expr *rough_bytes;     /* a float that cannot overflow; NULL if nothing else can either */
    double largest_index;      /* that a ptrdiff_t must hold, whatever the dimensions */
    expr_list rough_indices;   /* floats that it must hold too, to be checked in this order */
} plan;

typedef struct planned_model {
    program *owner;
    plan layout;
    const struct planned_model *fallback; /* for other architectures than its target's, or NULL */
} planned_model;

/* Of the constants that it stores, with equal ones counted apart. */
double weight_bytes_of(const plan *layout);

/* Sets each workspace buffer's `position`. */
plan make_plan(program *owner);

/* budget.c: the workspace, the inputs and the outputs, which must all be bounded. */
int64_t ram_needed(const program *owner, const plan *layout);
OCC_NORETURN void refuse_for_ram(const program *owner, const plan *layout);

#endif
