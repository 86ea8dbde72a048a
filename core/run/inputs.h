/* A folder of input files, checked against a model's interface. */
#ifndef ONNXCC_RUN_INPUTS_H
#define ONNXCC_RUN_INPUTS_H

#include "base/list.h"
#include "run/exchange.h"

typedef struct {
    const char *folder; /* NULL if none was given */
    path_list paths;
} input_files;

/* STEM_0.pb or STEM_0.npy, and so on until one is missing. */
path_list numbered_files(context *ctx, const char *folder, const char *stem);
input_files read_inputs(context *ctx, const char *folder);
bound_inputs bind_inputs(context *ctx, const input_files *given, const interface *model);
bound_inputs random_inputs(context *ctx, const interface *model, const int64_t *dims);

#endif
