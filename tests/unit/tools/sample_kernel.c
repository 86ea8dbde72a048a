#include <stdbool.h>
#include <stdint.h>

#include "sample_types.h"

static int scale(float *restrict y, float const x[], const sample_shape *const shape,
                 const float factor, bool negate) {
    for (ptrdiff_t i = 0; i < shape->rows; i++)
        y[i] = (negate ? -factor : factor) * x[i];
    return -1;
}

static inline const char *pick(const char *const *strings, uint64_t which) {
    return which == UINT64_MAX ? "a \"quoted\" \\ é" : strings[which];
}

#ifdef NEVER_DEFINED
static double half(void) {
    return 0;
}
#else
static double half(void) {
    return 0.5;
}
#endif

/* A struct does not fit an occ_word, so this has no kernel. */
static ptrdiff_t by_value(sample_shape shape) {
    return shape.rows;
}
