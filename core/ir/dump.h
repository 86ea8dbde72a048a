/* The program as text, for --dump. docs/architecture.md explains the notation. */
#ifndef ONNXCC_IR_DUMP_H
#define ONNXCC_IR_DUMP_H

#include "ir/program.h"

/* Appends the ports, and the steps that were last marked as live. */
void dump_program(program *owner, text *out);

#endif
