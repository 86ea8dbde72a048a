/* What the files of this step share. */
#ifndef ONNXCC_BUFFERS_H
#define ONNXCC_BUFFERS_H

#include "plan/plan.h"

typedef struct buffer {
    occ_value *value;
    size_t first, last; /* the steps between which it holds something */
    occ_expr *bytes;
    LIST(struct buffer *) conflicts;
    bool is_private; /* it shares its place with nothing, and has no list of conflicts */
    bool is_placed;
    double likely_start, likely_end;
} buffer;
typedef LIST(buffer *) buffer_list;

/* lifetime.c: the workspace's buffers in order of first use. Also lists the weights. */
buffer_list find_buffers(program *owner, plan *result);
/* place.c: gives the end of the highest buffer. */
occ_expr *place_buffers(program *owner, buffer_list buffers);

#endif
