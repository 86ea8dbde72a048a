/* Control flow: subgraphs, branches and loops. */
#ifndef ONNXCC_CONTROL_H
#define ONNXCC_CONTROL_H

#include <onnxcc/node.h>

OCC_API int occ_graph_input_count(const occ_graph *graph);
OCC_API int occ_graph_output_count(const occ_graph *graph);
/* As the graph declares it; -1 if it does not. */
OCC_API int occ_graph_input_rank(const occ_graph *graph, int position);
/* As the graph declares it; OCC_NO_TYPE if it does not. */
OCC_API occ_type occ_graph_output_type(const occ_graph *graph, int position);
/* Defines the graph's nodes in place. They can read what the node's own graph has. */
OCC_API void occ_expand(occ_node *node, const occ_graph *graph, occ_value *const inputs[],
                        occ_value *outputs[]);

/* Runs one of two graphs that have no inputs and as many outputs. Only the live one is defined if
 * the condition is known. One that cannot be valid ends the run with OCC_BAD_BRANCH when taken. */
OCC_API void occ_branch(occ_node *node, occ_expr *condition, const occ_graph *yes,
                        const occ_graph *no, occ_value *outputs[]);

typedef struct occ_loop {
    occ_expr *turns OCC_OR_ZERO; /* the most there are; NULL for no limit */
    /* carried[0] is one bool, and the loop ends once that is false. */
    bool has_condition OCC_OR_ZERO;
    int carried_count OCC_OR_ZERO;
    int gathered_count OCC_OR_ZERO;
    /* Going in, the carried values' first state. Coming out, their last, followed by each gathered
     * value stacked along a new first axis. Carried values may change in size, and in rank in the
     * first turn. */
    occ_value **values OCC_OR_ZERO;
    /* Defines one turn, and may be called more than once. `results` is ordered as `values`. */
    void (*body)(occ_node *node, const struct occ_loop *loop, occ_expr *turn,
                 occ_value *const carried[], occ_value *results[]) OCC_OR_ZERO;
    void *state OCC_OR_ZERO; /* for `body` */
} occ_loop;

/* The number of the current iteration of a loop around the node, counting the loops from the
 * innermost; NULL past the outermost. */
OCC_API occ_expr *occ_iteration(const occ_node *node, int depth);

/* occ_repeat(node, &loop) */
#define occ_repeat(node, ...) occ_repeat_loop(node, __VA_ARGS__, sizeof(occ_loop))
OCC_API void occ_repeat_loop(occ_node *node, const occ_loop *loop, size_t loop_size);

#endif
