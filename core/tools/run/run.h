/* `onnxcc run`: generated code becomes a separate program, and runs on tensors in files. */
#ifndef ONNXCC_RUN_H
#define ONNXCC_RUN_H

#include "front/data/inputs.h"
#include "tools/run/exchange.h"

/* `source` is NAME.c. */
built_model build_model(const scratch *folder, const char *source);
/* `source` is NAME.c, and `inputs` may be NULL. Gives a line about each file written. */
const char *run_source(const scratch *folder, const char *source, const char *inputs,
                       const char *outputs);

#endif
