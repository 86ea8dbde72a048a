/* Fusions: rewrites of the resolved graph, which look at a node and its neighbours. */
#ifndef ONNXCC_FUSION_H
#define ONNXCC_FUSION_H

#include <onnxcc/kernel.h>

/* Each phase visits the live nodes first to last, including those that earlier phases built. They
 * run in the order listed, whatever their numbers. Under -O0, OCC_CANONICALISE, OCC_QUANTISE,
 * OCC_BANDS, OCC_NARROW and OCC_STREAM are left out. */
typedef enum {
    OCC_INTERFACE = 100,  /* the inputs and outputs change; see codes.h */
    OCC_CANONICALISE = 0, /* nodes become fewer or plainer nodes, for any target */
    OCC_QUANTISE = 1,  /* nodes between DequantizeLinear and QuantizeLinear become integer ones */
    OCC_TARGET = 2,    /* nodes become kernels, while they are as the model states them */
    OCC_BANDS = 103,   /* chains of nodes become loops over a long axis */
    OCC_LOWER = 3,     /* heavy nodes become layers; see kit/layers.h */
    OCC_SIGNALS = 104, /* for --stream: layers on whole signals; see stream.h */
    OCC_NARROW = 102,  /* for --last, and last to first: layers that are read at one index only */
    OCC_STREAM = 101,  /* runs only while there is an occ_tensor_limit; see memory.h */
    OCC_KERNELS = 4    /* layers become kernels */
} occ_phase;

/* Fusions are tried in the order of their plugins' folders, and then as listed. */
typedef struct occ_fusion {
    const char *root OCC_OR_ZERO; /* "Conv" or "com.acme::Smooth" */
    occ_phase phase OCC_OR_ZERO;
    /* Makes new values as a definition would, and passes them to occ_replace. Returning without
     * that, or occ_decline, leaves the node to the next fusion. Never called on constant nodes. */
    void (*apply)(occ_node *root) OCC_OR_ZERO;
} occ_fusion;

/* False for NULL. After OCC_CANONICALISE, it is also false for a node that a plugin in an earlier
 * folder has overridden, so that no fusion takes its work away. */
OCC_API bool occ_is_op(const occ_node *node, const char *op);
/* Whether its operator is defined by `elementwise`, so that it works on operands of any size. */
OCC_API bool occ_is_elementwise(const occ_node *node);
/* NULL for a model's input or weight. For a node that was rewritten as others, the innermost. */
OCC_API occ_node *occ_producer(const occ_value *x);
/* The node that reads the elements of `x`; NULL if there are several, if `x` is also an output, or
 * under -O0, where nodes are not to be merged. */
OCC_API occ_node *occ_only_reader(const occ_value *x);
/* Each node that reads `x`, then NULL. It gives none where occ_only_reader would give none for a
 * reason other than their number. */
OCC_API occ_node *occ_reader(const occ_value *x, int position);
/* Defines a node like `model` on other inputs, and gives its first output. `changes` is "", or
 * attributes to set: "<pads = [1, 1]>". */
#define occ_rebuild(model, changes, ...)                                                           \
    occ_output(occ_rebuild_node(model, changes, OCC_LIST(occ_value *, __VA_ARGS__)), 0)
OCC_API occ_node *occ_rebuild_node(occ_node *model, const char *changes, int input_count,
                                   occ_value *const inputs[]);
/* From now on `old` is `replacement`, which has its type and shape and reads only what precedes
 * `old`; it may come from occ_repeat. What is no longer needed is dropped, and what another node
 * still reads stays. */
OCC_API void occ_replace(occ_node *root, occ_value *old, occ_value *replacement);
/* Tells the user, in the summary, what became of a node: "stays in float, for ...". Nodes with the
 * same note share a line, and a node keeps its first. */
OCC_API void occ_note(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);

#endif
