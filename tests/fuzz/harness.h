/* What the fuzzers share. */
#ifndef ONNXCC_FUZZ_HARNESS_H
#define ONNXCC_FUZZ_HARNESS_H

#include "front/read/read.h"

#pragma GCC visibility push(default)
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
#pragma GCC visibility pop

typedef void file_reader(context *ctx, const char *path);

/* Saves the bytes in a temporary folder, beside a small "weights.data", and has them read in a
 * fresh context. False if they are refused; a refusal that says nothing is a finding. */
bool try_file(file_reader *reader, const uint8_t *bytes, size_t size);
/* Reads the ends of its elements, so that the sanitizer sees whether they are there. */
void touch_tensor(tensor_data tensor);

#endif
