/* The compiler's side of the conversation with harness/harness.c. */
#ifndef ONNXCC_EXCHANGE_H
#define ONNXCC_EXCHANGE_H

#include "front/data/interface.h"
#include "tools/run/program.h"

typedef struct {
    const scratch *folder;
    harnessed program;
    const char *weights; /* a path, or NULL */
    interface model;
    const tensor_timing *timings; /* of a stream, for each tensor; or NULL */
} built_model;

typedef struct {
    double seconds, calls; /* in one run; the time is a median */
} step_timing;

/* On a board, instructions take the place of seconds. */
typedef struct {
    int64_t runs;
    double median, fastest;         /* in seconds */
    double mean_block, worst_block; /* of a stream on this machine; or 0 */
    step_timing *steps;
    int64_t *dims; /* as the last run left them */
} timings;

interface ask_interface(const scratch *folder, harnessed program);
const tensor_data *ask_outputs(const built_model *built, bound_inputs inputs);
/* Of code that was written with `is_timed`. */
timings ask_timings(const built_model *built, bound_inputs inputs, size_t step_count,
                    double seconds);

#endif
