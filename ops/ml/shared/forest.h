/* Ensembles of decision trees, whichever attributes they came from. */
#ifndef ONNXCC_OPS_FOREST_H
#define ONNXCC_OPS_FOREST_H

#include <onnxcc/plugin.h>

/* Both are numbered as in TreeEnsemble. */
typedef enum { AT_MOST, BELOW, AT_LEAST, ABOVE, EQUAL, UNEQUAL, MEMBER, LEAF } tree_mode;
typedef enum { AVERAGE, SUM, MINIMUM, MAXIMUM } tree_aggregate;

typedef struct tree_vote {
    int64_t target;
    double weight;
    const struct tree_vote *next;
} tree_vote;

typedef struct tree_node {
    tree_mode mode;
    int64_t feature;
    const double *values; /* the threshold, or the members */
    int value_count;
    bool missing_is_true;
    const struct tree_node *if_true, *if_false;
    const tree_vote *votes; /* of a leaf */
} tree_node;

typedef struct {
    int tree_count, node_count;
    const tree_node **roots;
    int64_t target_count;
    tree_aggregate aggregate;
} forest;

/* The scores of the node's input: double for a double input, and otherwise float. */
occ_value *forest_scores(occ_node *node, const forest *trees);

/* A list of ints that must have `count` values. */
const int64_t *ints_of_length(occ_node *node, const char *name, int count);
/* The same for a list or tensor of any numbers. */
const double *reals_of_length(occ_node *node, const char *name, int count);
/* `count` nodes with their features and their ways for missing values. */
tree_node *read_tree_nodes(occ_node *node, int count);

/* For the operators whose nodes have ids. `votes` is "class" or "target". */
forest read_numbered_forest(occ_node *node, const char *votes, int64_t target_count);
/* `name`, or `name`_as_tensor if the node has that. */
const char *list_or_tensor(occ_node *node, const char *name);
/* Adds the attribute base_values, if there is one. */
occ_value *with_base_values(occ_node *node, occ_value *scores);

#endif
