/* The inputs, outputs and dimensions of generated code, which data files are matched against. */
#ifndef ONNXCC_DATA_INTERFACE_H
#define ONNXCC_DATA_INTERFACE_H

#include "base/roles.h"
#include "front/read/model.h"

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

/* How a tensor follows time under --stream. */
typedef struct {
    int axis;
    int64_t rate; /* its steps for each stride of the input; 0 if it has no axis of time */
    int64_t delay;
} tensor_timing;

typedef struct bound_inputs {
    const tensor_data *tensors;      /* one for each of the model's inputs */
    const int64_t *dims;             /* one for each of its dimensions: 0 where no input sets it */
    const struct bound_inputs *next; /* of a stream: the next block, whose state is ignored */
} bound_inputs;

#endif
