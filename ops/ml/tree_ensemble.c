#include <math.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

#include "shared/forest.h"

typedef struct {
    int count;
    tree_node *at;
} node_list;

static node_list read_leaves(occ_node *node) {
    occ_ints targets = occ_attr_ints(node, "leaf_targetids");
    const double *weights = reals_of_length(node, "leaf_weights", targets.count);
    tree_node *leaves = occ_allocate(node, (size_t)targets.count, sizeof *leaves);
    tree_vote *votes = occ_allocate(node, (size_t)targets.count, sizeof *votes);
    for (int i = 0; i < targets.count; i++) {
        votes[i] = (tree_vote){targets.at[i], weights[i], NULL};
        leaves[i] = (tree_node){.mode = LEAF, .votes = &votes[i]};
    }
    return (node_list){targets.count, leaves};
}

static const tree_node *node_at(occ_node *node, const char *name, node_list list,
                                int64_t position) {
    if (position < 0 || position >= list.count)
        occ_refuse(node, "%s refers to position %lld in a list of %d", name, (long long)position,
                   list.count);
    return &list.at[position];
}

static void link_children(occ_node *node, node_list nodes, node_list leaves, bool outcome) {
    const char *name = outcome ? "nodes_truenodeids" : "nodes_falsenodeids";
    const int64_t *ids = ints_of_length(node, name, nodes.count),
                  *is_leaf = ints_of_length(node, outcome ? "nodes_trueleafs" : "nodes_falseleafs",
                                            nodes.count);
    for (int i = 0; i < nodes.count; i++)
        *(outcome ? &nodes.at[i].if_true : &nodes.at[i].if_false) =
            node_at(node, name, is_leaf[i] ? leaves : nodes, ids[i]);
}

/* The sets are in their nodes' order, and each ends with NaN. */
static void read_members(occ_node *node, node_list nodes) {
    occ_value *given = occ_attr_constant(node, "membership_values");
    int count = given ? occ_length(node, given) : 0, next = 0;
    const double *members = reals_of_length(node, "membership_values", count);
    for (int i = 0; i < nodes.count; i++) {
        if (nodes.at[i].mode != MEMBER)
            continue;
        if (next >= count)
            occ_refuse(node, "membership_values has no set for node %d", i);
        int first = next;
        while (next < count && !isnan(members[next]))
            next++;
        nodes.at[i].values = &members[first], nodes.at[i].value_count = next++ - first;
    }
}

static node_list read_nodes(occ_node *node, node_list leaves) {
    int count = occ_attr_ints(node, "nodes_featureids").count;
    node_list nodes = {count, read_tree_nodes(node, count)};
    const double *modes = reals_of_length(node, "nodes_modes", count),
                 *splits = reals_of_length(node, "nodes_splits", count);
    for (int i = 0; i < count; i++) {
        if (!(modes[i] >= AT_MOST && modes[i] <= MEMBER))
            occ_refuse(node, "nodes_modes must be from 0 to %d, but has %g", MEMBER, modes[i]);
        nodes.at[i].mode = (tree_mode)modes[i], nodes.at[i].values = &splits[i];
    }
    link_children(node, nodes, leaves, true);
    link_children(node, nodes, leaves, false);
    read_members(node, nodes);
    return nodes;
}

static void tree_ensemble(occ_node *node) {
    node_list leaves = read_leaves(node), nodes = read_nodes(node, leaves);
    occ_ints roots = occ_attr_ints(node, "tree_roots");
    forest trees = {.tree_count = roots.count,
                    .node_count = nodes.count + leaves.count,
                    .roots = occ_allocate(node, (size_t)roots.count, sizeof(tree_node *)),
                    .target_count = ranged_attribute(node, "n_targets", 1, INT32_MAX),
                    .aggregate = (tree_aggregate)ranged_attribute(node, "aggregate_function",
                                                                  AVERAGE, MAXIMUM)};
    for (int i = 0; i < roots.count; i++)
        trees.roots[i] = node_at(node, "tree_roots", nodes, roots.at[i]);
    score_transform transform =
        (score_transform)ranged_attribute(node, "post_transform", NO_TRANSFORM, PROBIT);
    set_rounded_output(node, 0, transformed(node, forest_scores(node, &trees), transform));
}

OCC_PLUGIN({.schema = &ml_TreeEnsemble, .since = 5, .define = tree_ensemble})
