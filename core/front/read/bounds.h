/* What a file may ask of the readers. docs/limits.md states each of these. */
#ifndef ONNXCC_READ_BOUNDS_H
#define ONNXCC_READ_BOUNDS_H

#include <stdint.h>

enum {
    DEEPEST_NESTING = 100,
    MOST_MESSAGES = 8 * 1000 * 1000,
    MOST_FIELDS = 32 * 1000 * 1000,   /* a packed list is one */
    MOST_STRUCTURE_BYTES = INT32_MAX, /* all but raw_data: protobuf-c's own limit */
    MOST_DENSE_BYTES = 1 << 30        /* of a model's sparse tensors, together */
};

#define MOST_ELEMENTS (UINT64_C(1) << 48)

#endif
