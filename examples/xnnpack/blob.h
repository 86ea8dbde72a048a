/* A subgraph as the plugin stores it among the weights, and as the kernel reads it: a blob_header,
 * then the tensors, then the nodes. Every member takes four bytes. */
#ifndef XNNPACK_BLOB_H
#define XNNPACK_BLOB_H

#include <stdint.h>

typedef struct {
    int32_t tensor_count, node_count;
    int32_t threads;
} blob_header;

typedef enum { BLOB_INNER, BLOB_INPUT, BLOB_OUTPUT, BLOB_WEIGHT } blob_role;

/* One of four axes has its channels last. */
typedef struct {
    int32_t role, position; /* among the kernel's tensors of that role */
    int32_t rank, dims[4];
} blob_tensor;

typedef enum {
    BLOB_CONV,
    BLOB_DENSE,
    BLOB_MAX_POOL,
    BLOB_MEAN_POOL,
    BLOB_GLOBAL_POOL,
    BLOB_ADD,
    BLOB_MULTIPLY,
    BLOB_CLAMP,
    BLOB_SIGMOID,
    BLOB_HARD_SWISH,
    BLOB_RESHAPE
} blob_operation;

typedef struct {
    int32_t operation;
    int32_t x, other, bias, y; /* tensors; `other` is the weights or the second operand */
    int32_t before[2], after[2], kernel[2], strides[2], dilations[2], groups;
    float low, high;
} blob_node;

#endif
