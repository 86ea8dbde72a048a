/* The compiler's side of the conversation with harness/harness.c. */
#ifndef ONNXCC_EXCHANGE_H
#define ONNXCC_EXCHANGE_H

#include "base/roles.h"
#include "read/read.h"
#include "run/scratch.h"

typedef struct {
    const char *name;
    uint64_t min, max;
} dim_info;

typedef struct {
    const char *name;
    tensor_data outline; /* a negative dimension -1 - k stands for dimension k of the interface */
    port_role role;
    tensor_data labels; /* of labelled rows */
} tensor_info;

typedef struct {
    size_t weights_bytes; /* 0 unless they are external */
    size_t dim_count, input_count, output_count;
    dim_info *dims;
    tensor_info *inputs, *outputs;
} interface;

interface ask_interface(const scratch *folder, const char *program);
/* Runs the model. `weights` is a path, or NULL. */
const tensor_data *ask_outputs(const scratch *folder, const char *program, const interface *model,
                               const char *weights, const int64_t *dims, const tensor_data *inputs);

#endif
