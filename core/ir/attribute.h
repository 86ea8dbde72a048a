/* The attributes of a node. */
#ifndef ONNXCC_IR_ATTRIBUTE_H
#define ONNXCC_IR_ATTRIBUTE_H

#include <onnxcc/plugin.h>

#include "base/list.h"

/* Numbered as in ONNX's AttributeProto.AttributeType. */
typedef enum {
    ATTRIBUTE_FLOAT = 1,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_TENSORS,
    ATTRIBUTE_GRAPHS,
    ATTRIBUTE_SPARSE_TENSOR,
    ATTRIBUTE_SPARSE_TENSORS,
    ATTRIBUTE_TYPE_PROTO,
    ATTRIBUTE_TYPE_PROTOS
} attribute_kind;

/* A single number or string is a list of one. */
typedef struct {
    const char *name;
    attribute_kind kind;
    int count;
    const int64_t *ints;
    const float *floats;
    const char *const *strings;
    occ_graph *graph;
    const struct stored_tensor *tensor; /* dense or sparse */
    const struct declaration *type;
    const char *reference; /* in a function's body: the caller's attribute that this stands for */
} attribute;
typedef LIST(attribute) attribute_list;

#endif
