/* Between the sequences, optionals and maps in data files and the tensors that generated code has
 * for them. Each function deals with the one value whose first tensor is `first`. */
#ifndef ONNXCC_DATA_CONTAINERS_H
#define ONNXCC_DATA_CONTAINERS_H

#include "base/text.h"
#include "front/data/interface.h"
#include "front/read/data_file.h"

size_t tensors_in_value(const tensor_info *first);
/* Fills in one of `parts` for each tensor. */
void read_value(context *ctx, const char *path, const tensor_info *first, data_file *parts);
/* As the message for its type. */
void encode_value(text *out, const tensor_info *first, const tensor_data *parts);
/* npy_output.c. False, with nothing added, if that form cannot hold the value. */
bool encode_as_npy(text *out, const tensor_info *first, const tensor_data *parts);

#endif
