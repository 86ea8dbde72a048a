/* The experimental operators that ONNX dropped, and that ONNX Runtime still runs. */
#ifndef ONNXCC_KIT_WITHDRAWN_H
#define ONNXCC_KIT_WITHDRAWN_H

#include <onnxcc/plugin.h>

/* The schema of an operator from opset 1 up to, but not including, `end`. */
#define EARLY_SCHEMA(op, end, spelling)                                                            \
    (&(const occ_schema){.name = (op),                                                             \
                         .versions = (const occ_version[]){{1, spelling}, {end, NULL}, {0}}})
#define WITHDRAWN_SCHEMA(op, spelling) EARLY_SCHEMA(op, 10, spelling)
#define FLOAT_TO_FLOAT " (X: T) -> (Y: T) where T: float | double | float16"

#endif
