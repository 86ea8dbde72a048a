/* Writes NAME.c, NAME.h and perhaps NAME.bin. */
#ifndef ONNXCC_EMIT_H
#define ONNXCC_EMIT_H

#include "plan/plan.h"

/* Gives the summary for the user. */
const char *emit_program(program *owner, const plan *layout);
/* Writes nothing, but gives the one file of onnx2c's interface. */
const char *emit_entry(program *owner, const plan *layout);

#endif
