/* What the files of this step share. */
#ifndef ONNXCC_RESOLVER_H
#define ONNXCC_RESOLVER_H

#include <onnxcc/plugin.h>

#include "ir/compound.h"
#include "resolve/resolve.h"

/* One expansion of a graph or function. */
typedef struct scope {
    const occ_graph *graph;
    struct scope *parent;
    occ_value **values; /* by slot */
    bool *failed;       /* by slot: its producer has been refused */
    occ_node *call;     /* the function call that it is within, or NULL */
    const function *callee;
    map *only_nodes; /* by source_node: those to resolve, if not all */
} scope;

typedef struct {
    const char *key;
    bool is_second;
} rank_choice;

typedef struct {
    LIST(rank_choice *) made; /* in the order that they first came up */
    map by_key;
} rank_choices;

typedef struct resolver {
    rank_choices *choices;
    const program *earlier; /* the pass before this one, or NULL */
    int64_t nodes_defined;
    int depth;
    map weights; /* by source_tensor, so that a graph expanded twice shares them */
    const char *first_stale;
    int64_t stale_count, stale_ranks;
} resolver;

/* choices.c */
/* Which of two ranks a node takes in this try. */
bool takes_second_choice(occ_node *node);
rank_choices copy_choices(context *ctx, const rank_choices *choices);
/* Changes the latest choice that has not been tried both ways; false if there is none. */
bool choose_differently(context *ctx, rank_choices *choices);

/* implied.c */
/* Whether a tensor's shape would be simpler, had all that is now known been known at the start. */
bool would_gain_from_facts(program *owner);
/* Repeats what an earlier pass learnt. `sizes` has this pass's dimensions, by name. */
void require_again(occ_node *node, const program *earlier, const map *sizes);
void note_implied_dimensions(program *owner);
void refuse_contradictions(program *owner);
/* After a refusal, whose message may show sizes that the model does not state. */
void explain_implied_dimensions(program *owner);

/* graph.c */
scope *new_scope(program *owner, const occ_graph *graph, scope *parent);
/* Fills in `outputs`, or fails once every node that can be tried has been. */
void resolve_scope(program *owner, scope *within, occ_value *outputs[]);

/* As occ_expand, but an output may have either of two ranks. */
void expand_graph(occ_node *node, const occ_graph *graph, occ_value *const inputs[],
                  occ_value *outputs[]);

/* branch.c */
typedef struct {
    occ_expr *condition;
    int count; /* of the outputs */
    void (*define)(void *argument, bool holds, occ_value *outputs[]);
    void *argument;
    const char *labels[2]; /* what the run does if it holds, and if not: "takes the branch 'a'" */
    bool needs_both;       /* or else a way that cannot be valid ends the run with a status */
} two_ways;
void define_both_ways(occ_node *node, const two_ways *ways, occ_value *outputs[]);

/* either_rank.c */
/* Of a single element. */
occ_value *with_rank(occ_node *node, occ_value *x, int rank);
void allow_other_rank(occ_value *x, occ_expr *has_own_rank, int rank);
/* Chooses one of its ranks, and has the run check that. */
occ_value *with_one_rank(occ_node *node, occ_value *x);
/* Defines a node of the model that is not a call of one of its functions. */
void define_for_each_rank(occ_node *node, const source_node *source);

/* define.c */
void define_node(occ_node *node);
/* Against limits on size and depth. Each is paired with leave_node. */
void enter_node(occ_node *node);
void leave_node(occ_node *node);

/* extern.c */
void define_extern(occ_node *node, const source_node *source);

/* signature.c: adds the defaults. */
void check_against(occ_node *node, const signature *rules);
void check_outputs(occ_node *node, const signature *rules);

/* attribute.c */
const attribute *find_attribute(const attribute_list *attributes, const char *name);
occ_value *weight_value(occ_node *node, tensor_data data);

/* inputs.c */
void resolve_inputs(program *owner, scope *top);
/* last.c */
void keep_last_indices(program *owner, const occ_graph *graph, occ_value *outputs[]);
/* outputs.c: it leaves out those that are NULL. */
void resolve_outputs(program *owner, const occ_graph *graph, occ_value *const outputs[]);

/* declared.c */
void compare_with_declared(occ_value *x, const source_tensor *tensor);
void warn_of_stale_shapes(program *owner);

/* containers.c */
/* "x_elements" */
const char *part_name(context *ctx, const char *whole, port_role role);
outline declared_outline(program *owner, const tensor_declaration *type);

/* loop.c: occ_repeat for tensors alone. The body may ask to be resolved once more. */
void repeat_tensors(occ_node *node, occ_loop *loop, bool *needs_another_pass);

/* variable.c: storage that a branch or loop writes. */
occ_value *new_variable(occ_node *node, occ_type type, occ_shape shape);
void store_variable(occ_node *node, occ_value *variable, occ_index at, occ_value *source);

#endif
