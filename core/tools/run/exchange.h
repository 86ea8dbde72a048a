/* The compiler's side of the conversation with harness/harness.c. */
#ifndef ONNXCC_EXCHANGE_H
#define ONNXCC_EXCHANGE_H

#include "base/roles.h"
#include "front/read/read.h"
#include "tools/run/scratch.h"

typedef struct {
    const char *name;
    uint64_t min, max;
} dim_info;

typedef struct {
    const char *name;
    tensor_data outline; /* a negative dimension -1 - k stands for dimension k of the interface */
    port_role role;
    float scale; /* of quantised codes; otherwise 0 */
    int zero_point;
    tensor_data labels; /* of labelled rows */
} tensor_info;

typedef struct {
    size_t weights_bytes; /* 0 unless they are external */
    size_t dim_count, input_count, output_count;
    dim_info *dims;
    tensor_info *inputs, *outputs;
} interface;

typedef struct {
    const scratch *folder;
    const char *program;
    const char *weights; /* a path, or NULL */
    interface model;
} built_model;

typedef struct {
    const tensor_data *tensors; /* one for each of the model's inputs */
    const int64_t *dims;        /* one for each of its dimensions: 0 where no input sets it */
} bound_inputs;

typedef struct {
    double seconds, calls; /* in one run; the time is a median */
} step_timing;

typedef struct {
    int64_t runs;
    double median, fastest; /* in seconds */
    step_timing *steps;
} timings;

interface ask_interface(const scratch *folder, const char *program);
const tensor_data *ask_outputs(const built_model *built, bound_inputs inputs);
/* Of code that was written with `is_timed`. */
timings ask_timings(const built_model *built, bound_inputs inputs, size_t step_count,
                    double seconds);

#endif
