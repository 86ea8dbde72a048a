/* Reads trees from a node's attributes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <onnxcc/kit/scores.h>

#include "forest.h"

const int64_t *ints_of_length(occ_node *node, const char *name, int count) {
    occ_ints list = occ_attr_ints(node, name);
    if (list.count != count)
        occ_refuse(node, "the attribute '%s' must have %s, but has %d", name,
                   occ_plural(node, count, "value", "values"), list.count);
    return list.at;
}

const double *reals_of_length(occ_node *node, const char *name, int count) {
    if (count == 0 && !occ_has_attr(node, name))
        return NULL;
    occ_value *list = shaped_attribute(node, name, OCC_AXES(occ_size(node, count)));
    return occ_constant_data(occ_converted(node, list, OCC_DOUBLE));
}

tree_node *read_tree_nodes(occ_node *node, int count) {
    const char *missing = "nodes_missing_value_tracks_true";
    const int64_t *features = ints_of_length(node, "nodes_featureids", count),
                  *tracks = occ_attr_ints(node, missing).count
                                ? ints_of_length(node, missing, count)
                                : NULL;
    tree_node *nodes = occ_allocate(node, (size_t)count, sizeof *nodes);
    for (int i = 0; i < count; i++)
        nodes[i] = (tree_node){
            .feature = features[i], .value_count = 1, .missing_is_true = tracks && tracks[i]};
    return nodes;
}

const char *list_or_tensor(occ_node *node, const char *name) {
    const char *tensor = occ_format(node, "%s_as_tensor", name);
    if (occ_has_attr(node, tensor) && occ_attr_floats(node, name).count > 0)
        occ_refuse(node, "only one of %s and %s may be given", name, tensor);
    return occ_has_attr(node, tensor) ? tensor : name;
}

occ_value *with_base_values(occ_node *node, occ_value *scores) {
    occ_value *base = occ_attr_constant(node, list_or_tensor(node, "base_values"));
    if (!base || occ_is(occ_count(base), 0))
        return scores;
    base = occ_reshaped(node, occ_converted(node, base, occ_type_of(scores)),
                        OCC_AXES(occ_count(base)));
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    return occ_formula(
        node, at,
        occ_add(occ_load(scores, at), feature_value(node, "base_values", base, scores, at)));
}

typedef struct {
    int64_t tree, id;
    tree_node *node;
} numbered_node;

/* Sorted by tree and id. */
typedef struct {
    size_t count;
    numbered_node *at;
} node_directory;

static int compare_numbers(const void *left, const void *right) {
    const numbered_node *a = left, *b = right;
    return a->tree != b->tree ? (a->tree > b->tree) - (a->tree < b->tree)
                              : (a->id > b->id) - (a->id < b->id);
}

static node_directory directory_of(occ_node *node, tree_node *nodes, occ_ints trees) {
    const int64_t *ids = ints_of_length(node, "nodes_nodeids", trees.count);
    numbered_node *at = occ_allocate(node, (size_t)trees.count, sizeof *at);
    for (int i = 0; i < trees.count; i++)
        at[i] = (numbered_node){trees.at[i], ids[i], &nodes[i]};
    qsort(at, (size_t)trees.count, sizeof *at, compare_numbers);
    for (int i = 1; i < trees.count; i++)
        if (compare_numbers(&at[i - 1], &at[i]) == 0)
            occ_refuse(node, "tree %" PRId64 " has two nodes with the id %" PRId64, at[i].tree,
                       at[i].id);
    return (node_directory){(size_t)trees.count, at};
}

static tree_node *find_node(occ_node *node, node_directory nodes, int64_t tree, int64_t id) {
    numbered_node key = {tree, id, NULL};
    const numbered_node *found = bsearch(&key, nodes.at, nodes.count, sizeof key, compare_numbers);
    if (!found)
        occ_refuse(node, "tree %" PRId64 " has no node %" PRId64 ", but refers to one", tree, id);
    return found->node;
}

static tree_mode mode_named(occ_node *node, const char *name) {
    static const char *const names[] = {"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE",
                                        "BRANCH_GT",  "BRANCH_EQ", "BRANCH_NEQ"};
    for (int mode = AT_MOST; mode <= UNEQUAL; mode++)
        if (strcmp(name, names[mode]) == 0)
            return (tree_mode)mode;
    if (strcmp(name, "LEAF") != 0)
        occ_refuse(node, "'%s' in nodes_modes is not a mode, such as BRANCH_LEQ or LEAF", name);
    return LEAF;
}

static void read_votes(occ_node *node, const char *prefix, node_directory nodes) {
    occ_ints targets = occ_attr_ints(node, occ_format(node, "%s_ids", prefix));
    int count = targets.count;
    const int64_t *trees = ints_of_length(node, occ_format(node, "%s_treeids", prefix), count),
                  *ids = ints_of_length(node, occ_format(node, "%s_nodeids", prefix), count);
    const double *weights =
        reals_of_length(node, list_or_tensor(node, occ_format(node, "%s_weights", prefix)), count);
    tree_vote *votes = occ_allocate(node, (size_t)count, sizeof *votes);
    for (int i = 0; i < count; i++) {
        tree_node *leaf = find_node(node, nodes, trees[i], ids[i]);
        votes[i] = (tree_vote){targets.at[i], weights[i], leaf->votes};
        leaf->votes = &votes[i];
    }
}

/* A tree's root is the first of its nodes in the attributes. */
static void find_roots(forest *trees, node_directory nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (i == 0 || nodes.at[i].tree != nodes.at[i - 1].tree)
            trees->roots[trees->tree_count++] = nodes.at[i].node;
        else if (nodes.at[i].node < trees->roots[trees->tree_count - 1])
            trees->roots[trees->tree_count - 1] = nodes.at[i].node;
    }
}

forest read_numbered_forest(occ_node *node, const char *votes, int64_t target_count) {
    occ_ints tree_ids = occ_attr_ints(node, "nodes_treeids");
    occ_strings modes = occ_attr_strings(node, "nodes_modes");
    int count = tree_ids.count;
    if (modes.count != count)
        occ_refuse(node, "nodes_modes has %d values, but nodes_treeids has %d", modes.count, count);
    const int64_t *if_true = ints_of_length(node, "nodes_truenodeids", count),
                  *if_false = ints_of_length(node, "nodes_falsenodeids", count);
    const double *thresholds = reals_of_length(node, list_or_tensor(node, "nodes_values"), count);
    tree_node *nodes = read_tree_nodes(node, count);
    node_directory directory = directory_of(node, nodes, tree_ids);
    for (int i = 0; i < count; i++) {
        nodes[i].mode = mode_named(node, modes.at[i]);
        if (nodes[i].mode == LEAF)
            continue;
        nodes[i].values = &thresholds[i];
        nodes[i].if_true = find_node(node, directory, tree_ids.at[i], if_true[i]);
        nodes[i].if_false = find_node(node, directory, tree_ids.at[i], if_false[i]);
    }
    read_votes(node, votes, directory);
    forest trees = {.node_count = count,
                    .roots = occ_allocate(node, (size_t)count, sizeof(tree_node *)),
                    .target_count = target_count,
                    .aggregate = SUM};
    find_roots(&trees, directory);
    return trees;
}
