/* The name that someone probably meant. Start as `nearest match = {.typed = word}`. */
#ifndef ONNXCC_NEAREST_H
#define ONNXCC_NEAREST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; /* NULL while no candidate is close */
    size_t distance;
} nearest;

void consider_name(nearest *match, const char *candidate);

#endif
