#ifndef SAMPLE_TYPES_H
#define SAMPLE_TYPES_H

#include <stddef.h>

typedef struct {
    ptrdiff_t rows;
} sample_shape;

#endif
