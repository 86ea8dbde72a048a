/* Whole signals, fed block by block to a model that was compiled with --stream. */
#ifndef ONNXCC_RUN_BLOCKS_H
#define ONNXCC_RUN_BLOCKS_H

#include "front/data/inputs.h"
#include "tools/run/exchange.h"

/* From NAME_STREAM_TENSORS; NULL if the header has no such macro. */
const tensor_timing *read_timings(context *ctx, const char *header_path, const interface *model);
/* The inputs of any model. For a stream they are the first block, and the largest. */
bound_inputs first_run_of(const built_model *built, const input_files *given);
/* The outputs of any model. Those of a stream start after their delay, and end with the last step
 * that the inputs decide. */
const tensor_data *outputs_for(const built_model *built, const input_files *given);
/* Cuts both down to the steps that they share, if that output is a stream's. */
void keep_shared_steps(const built_model *built, size_t output, tensor_data *got,
                       tensor_data *expected);

#endif
