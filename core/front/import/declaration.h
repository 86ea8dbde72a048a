/* What a model says of a value's type and shape. Any of it may be missing or stale. */
#ifndef ONNXCC_DECLARATION_H
#define ONNXCC_DECLARATION_H

#include "base/context.h"

typedef struct {
    int64_t size;      /* -1 unless it is fixed */
    const char *label; /* NULL unless it has a name */
} declared_axis;

typedef struct {
    int type; /* numbered as occ_type, but perhaps not a valid one; 0 if it is not given */
    bool has_shape;
    size_t rank; /* may pass OCC_MAX_RANK */
    const declared_axis *axes;
} tensor_declaration;

typedef struct declaration {
    bool is_optional, is_sequence;
    occ_type key_type;                /* of a map; otherwise none */
    const tensor_declaration *tensor; /* what is within all that; NULL if it is no tensor */
} declaration;

/* These take NULL for no declaration. The first gives NULL for anything but a plain tensor, and the
 * second an unknown axis unless that tensor has the given rank. */
const tensor_declaration *declared_tensor(const declaration *declared);
declared_axis declared_dim(const declaration *declared, int rank, int axis);
/* Whether exporters write this label for an axis that has no name. */
bool is_blank_label(const char *label);

#endif
