/* Accelerators: plugins that take whole subgraphs. */
#ifndef ONNXCC_ACCELERATOR_H
#define ONNXCC_ACCELERATOR_H

#include <onnxcc/kernel.h>

/* Claimed nodes that are connected, and as many as can be without a path that leaves them and comes
 * back. The core makes this struct, and may add members at its end. */
typedef struct occ_subgraph {
    /* Stands for the whole. Its inputs are the values that the nodes read from outside, less the
     * constants. Its outputs are those of theirs that are read outside. */
    occ_node *whole;
    int node_count;
    occ_node *const *nodes;    /* each after those that it reads */
    occ_value *const *outputs; /* those outputs, as the nodes define them and in their order */
} occ_subgraph;

/* Accelerators take turns in the order of their plugins' folders, and then as listed. */
typedef struct occ_accelerator {
    const char *name OCC_OR_ZERO; /* an identifier */
    const char *about OCC_OR_ZERO;
    /* Asked about each node that has work to do at run time. It only looks, and makes no value. */
    bool (*claims)(occ_node *node) OCC_OR_ZERO;
    /* Gives every output of `whole` a value, as an operator's definition does. It may read the
     * inputs of `whole`, and any constant. With occ_decline on `whole`, the nodes stay as they are.
     */
    void (*define)(const occ_subgraph *part) OCC_OR_ZERO;
    /* If false, it comes after OCC_LOWER, and sees heavy nodes as the layers of kit/layers.h,
     * quantised ones too. If true, it comes before OCC_QUANTISE, and sees the model's operators. */
    bool takes_stated_nodes OCC_OR_ZERO;
} occ_accelerator;

/* For handing a graph to another compiler. Each gives text from the model, which may be anything.
 */

/* The model's own node behind one that a plugin built, such as a layer; otherwise `node`. */
OCC_API occ_node *occ_stated_node(occ_node *node);
/* That node's name, or else its first output's. */
OCC_API const char *occ_node_name(const occ_node *node);
/* "" for ai.onnx. */
OCC_API const char *occ_domain(const occ_node *node);
/* "" for a value that the model does not have. */
OCC_API const char *occ_value_name(const occ_value *x);
/* Of each attribute, defaults included; NULL past the last. */
OCC_API const char *occ_attr_name(const occ_node *node, int position);
/* As a signature spells it, such as "ints"; NULL if the attribute is absent. */
OCC_API const char *occ_attr_kind(const occ_node *node, const char *name);

#endif
