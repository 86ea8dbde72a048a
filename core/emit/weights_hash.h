/* The hash that format 1 of the weights file stores. It must never change, or a file would no
 * longer serve a program that another version of onnxcc made from the same weights. */
#ifndef ONNXCC_WEIGHTS_HASH_H
#define ONNXCC_WEIGHTS_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t weights_hash_word(uint64_t seed, uint64_t word);
uint64_t weights_hash_bytes(const void *bytes, size_t size);

#endif
