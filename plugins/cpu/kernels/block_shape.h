/* Products of 8-bit activations and weights of 4 or 8 bits, with a scale for each block of both. */
#ifndef ONNXCC_CPU_BLOCK_SHAPE_H
#define ONNXCC_CPU_BLOCK_SHAPE_H

#include "shapes.h"

/* Weights are packed in strips of this many columns, as [strip][word][column][4 bytes]. A word has
 * four rows of bytes, or eight of nibbles: the first four in the low halves, and the others in the
 * high ones. Scales and zeros are [strip][block][column]. */
#define BLOCK_STRIP 16

/* A row of activations is its blocks' codes, and then a block_terms for each block. */
typedef struct {
    ptrdiff_t rows, blocks, columns;
    ptrdiff_t block; /* a multiple of 8 */
    ptrdiff_t row_bytes;
    float low, high;
} block_shape;

#endif
