/* A model that is being changed, with lists of its parts and the dice that choose among them. */
#ifndef ONNXCC_FUZZ_MUTANT_H
#define ONNXCC_FUZZ_MUTANT_H

#include "onnx.pb-c.h"
#include "registry/registry.h"

typedef ProtobufCBinaryData proto_string;

/* A repeated field. */
typedef struct {
    size_t *count;
    char **items;
    size_t item_size;
} proto_list;
#define FIELD_LIST(message, field)                                                                 \
    ((proto_list){&(message)->n_##field, (char **)&(message)->field, sizeof *(message)->field})

typedef struct {
    LIST(Onnx__NodeProto *) nodes;
    LIST(Onnx__AttributeProto *) attributes;
    LIST(Onnx__TensorProto *) tensors;
    LIST(Onnx__TypeProto__Tensor *) types;
    LIST(Onnx__TensorShapeProto__Dimension *) dims;
    LIST(proto_string *) names; /* of values, wherever they are defined or read */
    LIST(int64_t *) integers;
    LIST(float *) floats;
    LIST(proto_list) lists; /* that are not empty */
} model_parts;

typedef struct {
    context *ctx;
    registry *plugins;
    uint64_t dice;
    Onnx__ModelProto *model;
    model_parts parts;
} mutant;

/* mutant.c */
/* False unless the bytes are a model with a graph. */
bool open_mutant(mutant *self, const uint8_t *bytes, size_t size);
void find_mutable_parts(mutant *self);
/* The size, or 0 if it does not fit. */
size_t save_mutant(const mutant *self, uint8_t *out, size_t room);

/* Below `count`; 0 if that is 0. */
size_t roll(mutant *self, size_t count);
bool one_in(mutant *self, size_t count);
/* From a list of pointers; NULL if it is empty. */
#define ANY(self, list) ((list).count ? (list).at[roll(self, (list).count)] : NULL)
#define ANY_OF(self, array) (array)[roll(self, COUNT_OF(array))]

proto_string string_of(const char *string);
bool same_string(proto_string a, proto_string b);
void insert_item(mutant *self, proto_list list, size_t position, const void *item);
void append_item(mutant *self, proto_list list, const void *item);
void remove_item(proto_list list, size_t position);

/* mutations.c */
void mutate(mutant *self);
/* Adds the donor's graph, with one of its inputs fed by one of the model's outputs. False if the
 * two do not suit each other. */
bool graft(mutant *self, mutant *donor);

#endif
