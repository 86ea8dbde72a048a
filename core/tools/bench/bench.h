/* `onnxcc bench`: a model's latency, and where the time goes. */
#ifndef ONNXCC_BENCH_H
#define ONNXCC_BENCH_H

#include "plan/plan.h"
#include "tools/run/scratch.h"

typedef struct {
    const char *inputs; /* a folder, or NULL for random ones */
    double seconds;
    bool json;
} bench_options;

/* The program has been written with `is_timed`. Gives the report. */
const char *bench_program(const scratch *folder, program *owner, const plan *layout,
                          bench_options options);

/* Before it is emitted: has a run give back the sizes that data decides, outside loops. */
void report_data_sizes(program *owner);

#endif
