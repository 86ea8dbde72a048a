/* The parsed form of an operator's signature, whose syntax plugin.h describes. */
#ifndef ONNXCC_SIGNATURE_H
#define ONNXCC_SIGNATURE_H

#include <onnxcc/plugin.h>

#include "ir/attribute.h"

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
