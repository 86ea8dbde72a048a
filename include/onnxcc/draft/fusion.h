/* Fusions: rewrites of the resolved graph, which look at a node and its neighbours. Not stable. */
#ifndef ONNXCC_DRAFT_FUSION_H
#define ONNXCC_DRAFT_FUSION_H

#include <onnxcc/plugin.h>

/* Each phase visits the live nodes first to last, including those that earlier phases built. Under
 * -O0, only the first and the last run. OCC_STREAM runs only while there is an occ_tensor_limit. */
typedef enum { OCC_INTERFACE, OCC_CANONICALISE, OCC_QUANTISE, OCC_STREAM, OCC_TARGET } occ_phase;

struct occ_fusion {
    const char *root; /* "Conv" or "com.acme::Smooth" */
    occ_phase phase;
    /* Makes new values as a definition would, and passes them to occ_replace. Returning without
     * that, or occ_decline, leaves the node to the next fusion. Never called on constant nodes. */
    void (*apply)(occ_node *root);
};

OCC_API bool occ_is_op(const occ_node *node, const char *op);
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
 * `old`. What is no longer needed is dropped, and what another node still reads stays. */
OCC_API void occ_replace(occ_node *root, occ_value *old, occ_value *replacement);
/* Tells the user, in the summary, what became of a node: "stays in float, for ...". Nodes with the
 * same note share a line, and a node keeps its first. */
OCC_API void occ_note(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);

/* Quantised inputs and outputs, for the phase OCC_INTERFACE ---------------------------------------
 */

/* Integers that stand for (code - zero_point) * scale. */
typedef struct {
    occ_type type;
    float scale;
    int zero_point;
} occ_coding;

/* If `x` is one of the model's inputs or outputs, its header gives this scale and zero point. */
OCC_API void occ_declare_coding(occ_value *x, occ_coding coding);
/* Whether `x` is an input or output that the user wants as codes, with --io quantized. */
OCC_API bool occ_wants_codes(const occ_value *x);
/* The codes that the caller gives in place of that input, whose readers must all be replaced. */
OCC_API occ_value *occ_input_codes(occ_node *root, occ_value *x, occ_coding coding);
/* The caller gets `codes` in place of that output. */
OCC_API void occ_output_codes(occ_node *root, occ_value *y, occ_value *codes, occ_coding coding);

#endif
