/* Expected outputs, and how far others may be from them. */
#ifndef ONNXCC_COMPARE_H
#define ONNXCC_COMPARE_H

#include "base/options.h"
#include "front/data/interface.h"
#include "front/read/data_file.h"

/* From output_N.pb or output_N.npy, with one for each of the model's outputs. One that no file
 * stands for, such as a kept tensor, has no path. */
const data_file *read_expected(context *ctx, const char *folder, const interface *model,
                               const compile_options *options);

/* An element may be off by absolute + relative * |expected|. */
tolerance tolerance_for(const tensor_info *output, const tensor_data *expected, tolerance given);

typedef struct {
    double worst_error; /* infinite where only one side is NaN, or strings differ */
    size_t wrong_count;
    const char *complaint; /* of the shape or of the first wrong element; NULL if they agree */
} comparison;
comparison compare_tensors(context *ctx, const tensor_data *got, const tensor_data *expected,
                           tolerance allowed);

#endif
