/* Weights that are stored in fewer bits than a float has, in the order of pack_panels. */
#ifndef ONNXCC_CPU_NARROW_SHAPE_H
#define ONNXCC_CPU_NARROW_SHAPE_H

#include "shapes.h"

/* The integers are unsigned, and stand for (code - zero) * scale. A byte of nibbles holds an even
 * row in its low half, and the next row in its high one. */
enum { NARROW_HALVES, NARROW_BFLOATS, NARROW_BYTES, NARROW_NIBBLES };

/* Scales and zeros are [blocks][columns]. With nibbles, `depth` and `block` are even. */
typedef struct {
    ptrdiff_t format;
    ptrdiff_t depth, columns; /* the columns in whole vectors */
    ptrdiff_t block;          /* rows that share a scale */
} narrow_shape;

#endif
