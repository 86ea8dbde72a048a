/* What the files of this step share. */
#ifndef ONNXCC_BUFFERS_H
#define ONNXCC_BUFFERS_H

#include "plan/plan.h"

typedef struct buffer buffer;
typedef LIST(buffer *) buffer_list;

struct buffer {
    occ_value *value;
    size_t first, last; /* the steps between which it holds something */
    occ_expr *bytes;
    buffer_list conflicts;
    buffer_list supports; /* the conflicts whose ends decide its start */
    bool is_private;      /* it shares its place with nothing, and has no list of conflicts */
    bool is_placed, is_covered;
    double likely_start, likely_end;
    size_t number; /* in a search */
};

/* order.c */
void order_steps(program *owner);
/* lifetime.c: the workspace's buffers in order of first use. Also lists the weights. */
buffer_list find_buffers(program *owner, plan *result);
/* place.c: gives the end of the highest buffer, and leaves the list lowest first. */
occ_expr *place_buffers(program *owner, buffer_list buffers);
/* tighten.c: moves them if it finds how to end below `top`, and gives the end. */
occ_expr *tighten(program *owner, const plan *layout, buffer_list buffers, occ_expr *top);
/* overlap.c: the bytes that `result` must start below `operand` to lie over it; -1 if it cannot. */
int64_t lead_over(const plan *layout, const buffer *result, const buffer *operand);
/* plan.c: over all valid dimensions; -1 if there is no bound. */
int64_t most_of(occ_expr *size);
/* A float that is near a static size, and that cannot overflow on the way. */
occ_expr *rough_size(occ_expr *size);
/* Of one or more terms. It uses up the list. */
occ_expr *sum_of_floats(expr_list terms);
/* overflow.c: sets `largest_index` and `rough_indices`. */
void bound_indices(program *owner, plan *result);

#endif
