/* Writes NAME.c, NAME.h and perhaps NAME.bin. */
#ifndef ONNXCC_EMIT_H
#define ONNXCC_EMIT_H

#include "plan/plan.h"

/* Gives the summary for the user. */
const char *emit_program(const planned_model *model);
/* Writes nothing, but gives the one file of onnx2c's interface. */
const char *emit_entry(const planned_model *model);

#endif
