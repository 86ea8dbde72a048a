/* What each step of a planned program costs, at one choice of the run-time dimensions. */
#ifndef ONNXCC_COST_H
#define ONNXCC_COST_H

#include "base/json.h"
#include "plan/plan.h"

typedef struct {
    program *owner;
    map sizes; /* by symbol: a constant */
} sizing;

/* `given` has a size for each of the caller's dimensions, in order. Without it, each takes its
 * upper bound, or else 1 with a warning. */
sizing choose_sizes(program *owner, const int64_t *given);
/* A size that depends on data counts as its bound, or else as its likely value. */
sizing least_sizes(program *owner);
double size_at(const sizing *sizes, occ_expr *size);
double bytes_at(const sizing *sizes, const occ_value *x);
/* "batch=1, sequence=128", or "" */
const char *show_sizes(const sizing *sizes);

typedef struct {
    step *step;
    const char *operators; /* "Conv+Add+Relu" */
    LIST(const char *) node_names;
    const char *result;   /* "float[1,64,56,56]" */
    double multiply_adds; /* each time that it runs, and as the model states them */
    bool repeats;         /* it is in a loop */
} step_cost;
typedef LIST(step_cost) cost_list;

/* Of the assignments and calls, in the order that they are printed. */
cost_list find_costs(const sizing *sizes, const plan *layout);
/* For a table: "conv1, and 2 more" */
const char *show_nodes(context *ctx, const step_cost *cost);
/* The members "operators", "result" and "nodes". */
void add_json_of_step(context *ctx, json_t *object, const step_cost *cost);

#endif
