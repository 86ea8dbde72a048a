/* Step 7: writes NAME.c, NAME.h and perhaps NAME.bin. */
#ifndef ONNXCC_EMIT_H
#define ONNXCC_EMIT_H

#include "plan/plan.h"

/* Gives the summary for the user. */
const char *emit_program(program *owner, const plan *layout);
/* Writes nothing, but gives the one file of onnx2c's interface. */
const char *emit_entry(program *owner, const plan *layout);

typedef LIST(const occ_node *) node_list;
/* The model's own nodes behind a step, first to last, once each. */
node_list nodes_of(context *ctx, const step *each);

#endif
