/* `onnxcc new-plugin`: a plugin that builds and passes its test, for its author to fill in. */
#ifndef ONNXCC_SCAFFOLD_H
#define ONNXCC_SCAFFOLD_H

#include "front/import/import.h"
#include "registry/registry.h"

typedef struct {
    occ_type type;
    bool is_optional;
} operand_sketch;
typedef LIST(operand_sketch) operand_sketches;

typedef struct {
    attribute example;
    size_t uses; /* the nodes that have it */
} attribute_sketch;

typedef struct {
    operator_name op;
    int opset;
    size_t node_count;
    operand_sketches inputs, outputs;
    LIST(attribute_sketch) attributes;
} operator_sketch;

/* sketch.c: from the nodes of `model_path`; without one, a float in and a float out. */
operator_sketch sketch_operator(registry *plugins, operator_name op, const char *model_path);
/* Gives what to tell the user. It replaces no file. */
const char *write_scaffold(context *ctx, const operator_sketch *sketch, const char *folder);

#endif
