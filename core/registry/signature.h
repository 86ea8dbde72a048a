/* The parsed form of an operator's signature, whose syntax plugin.h describes. */
#ifndef ONNXCC_SIGNATURE_H
#define ONNXCC_SIGNATURE_H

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
    const void *message;   /* the AttributeProto, for kinds that have no member here */
    const char *reference; /* in a function's body: the caller's attribute that this stands for */
} attribute;
typedef LIST(attribute) attribute_list;

typedef struct {
    const char *name;
    attribute_kind kind;
    bool required;
    const attribute *fallback; /* the default, or NULL */
} attribute_rule;

/* Bit t of each mask stands for occ_type t. */
typedef struct {
    const char *spelling; /* "float | double" */
    uint64_t tensors, sequences, optional_tensors, optional_sequences;
    bool maps, map_sequences;
} type_set;

typedef struct {
    const char *name;
    bool optional, variadic;
    const type_set *types;
    bool shares_type; /* with each other operand that has this and the same `types` pointer */
} operand_rule;
typedef LIST(operand_rule) operand_rules;

typedef struct {
    LIST(attribute_rule) attributes;
    operand_rules inputs, outputs;
} signature;

/* These fail with the place of a syntax error; `owner` names the operator for that. */
const signature *parse_signature(context *ctx, const char *owner, const char *spelling);
/* "<axis = 1, perm = [1, 0], mode = \"edge\">", each read as the kind that `rules` gives it. */
attribute_list parse_attributes(context *ctx, const char *owner, const signature *rules,
                                const char *spelling);
const char *attribute_kind_name(attribute_kind kind);

#endif
