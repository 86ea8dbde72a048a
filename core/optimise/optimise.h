/* Fewer and better steps, over buffers rather than tensors. Afterwards only live steps are
 * left, and each load and place is an offset into a value that has storage of its own. */
#ifndef ONNXCC_OPTIMISE_H
#define ONNXCC_OPTIMISE_H

#include "ir/program.h"

/* blocks/stride.c: resolves the model for --stream. */
program *resolve_signals(program blank, const occ_graph *graph);

void optimise(program *owner);
/* In the order that they run; NULL past the last. */
const char *pass_name_at(size_t position);

#endif
