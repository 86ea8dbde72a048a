/* Names become references, and nodes are put in an order in which they can run. */
#ifndef ONNXCC_IMPORT_H
#define ONNXCC_IMPORT_H

#include "base/map.h"
#include "base/options.h"
#include "front/import/declaration.h"
#include "front/read/model.h"
#include "registry/signature.h"

typedef struct source_node source_node;
typedef struct function function;
typedef struct stored_tensor stored_tensor;

/* An entry in a graph's tensor table. */
typedef struct {
    const char *name;
    const occ_graph *graph;
    size_t slot;
    source_node *producer;
    const stored_tensor *initializer;
    const declaration *declared; /* NULL if the model does not say */
} source_tensor;
typedef LIST(source_tensor *) tensor_list;

struct source_node {
    const char *name; /* NULL if it has none */
    const char *domain, *op_type;
    int opset;
    bool lacks_opset; /* its domain is not imported, so the survey chooses `opset` */
    attribute_list attributes;
    tensor_list inputs, outputs; /* NULL for one omitted */
    const char **output_names;
    tensor_list captures;        /* of its own graph, read by its subgraphs */
    function *callee;            /* the model's own function of that name, if there is one */
    const char *extern_function; /* from --extern-op; set by the survey */
    enum { UNSORTED, SORTING, SORTED } order;
};

struct occ_graph {
    const char *name;
    occ_graph *parent;
    source_node *importing; /* the node whose subgraphs are being imported */
    map tensors;            /* by name */
    LIST(source_node *) nodes;
    tensor_list inputs; /* without those that have an initializer */
    tensor_list outputs;
};

struct function {
    const char *name;
    size_t position; /* among the model's functions */
    occ_graph *body;
    attribute_list defaults;
    /* For the survey. */
    bool is_expanding;
    double expanded_nodes;
};

occ_graph *import_model(model_file *file);

/* "node 'conv1' (Conv)" */
const char *source_label(context *ctx, const source_node *node);

/* stored.c; `name` is for errors, if the tensor has none. */
tensor_data read_stored_tensor(model_file *file, const stored_tensor *tensor, const char *name);
/* OCC_NO_TYPE if it is not a valid one. */
occ_type stored_type(const stored_tensor *tensor);
/* edit.c */
void edit_graph(context *ctx, occ_graph *graph, const compile_options *options);
/* wildcards.c */
/* Whether it has a `*`, and is no tensor's own name. */
bool is_wildcard(const occ_graph *graph, const char *name);
/* What the stars stand for in `name`, as a key; NULL if that does not match. */
const char *wildcard_part(context *ctx, const char *pattern, const char *name);
pair_list paired_states(context *ctx, const occ_graph *graph, const pair_list *given);
/* order.c */
void sort_nodes(context *ctx, occ_graph *graph);

#endif
