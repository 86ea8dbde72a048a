/* A folder of input files, checked against a model's interface. */
#ifndef ONNXCC_DATA_INPUTS_H
#define ONNXCC_DATA_INPUTS_H

#include "base/options.h"
#include "front/data/interface.h"

typedef struct {
    const char *folder; /* NULL if none was given */
    path_list paths;
    const compile_options *adapted_by; /* if the files are the model's own: see adapt_to_port */
} input_files;

/* STEM_0.pb or STEM_0.npy, and so on until one is missing. */
path_list numbered_files(context *ctx, const char *folder, const char *stem);
input_files read_inputs(context *ctx, const char *folder);
bound_inputs bind_inputs(context *ctx, const input_files *given, const interface *model);
bound_inputs random_inputs(context *ctx, const interface *model, const int64_t *dims);
/* Quantises floats for a port that takes codes, and moves the channels that the options name. */
tensor_data adapt_to_port(context *ctx, const tensor_info *port, tensor_data x,
                          const compile_options *options);

#endif
