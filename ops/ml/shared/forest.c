/* Lays trees out as forest_kernel.c describes, and combines the leaves that it finds. */
#include "forest.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <onnxcc/kit/scores.h>

#include "forest_kernel.h"
#include "votes.h"

/* Shared nodes are copied, up to MOST_COPIES on average. A float must hold a set's position. */
enum { MOST_COPIES = 64, MOST_MEMBERS = 1 << 24, MOST_WEIGHTS = 1 << 28 };

typedef struct {
    uint32_t column; /* the feature, above the flags of its test */
    double threshold;
    int parent, side;   /* the parent is -1 for a root */
    int last_left_leaf; /* a leaf's number, less one for each earlier tree */
    int inner_children; /* a bit for each side */
} split;

typedef struct {
    const tree_node *node;
    int depth, parent, side;
} pending_node;

typedef struct {
    occ_node *node;
    const forest *trees;
    bool is_double;
    int32_t *starts;
    split *splits; /* in preorder */
    const tree_vote **leaves;
    double *sets;
    int split_count, leaf_count, set_length;
    uint32_t last_feature;
} layout;

/* Makes room for one more item in a list whose capacity is a power of two. */
static void *grown(occ_node *node, void *items, int count, size_t size) {
    if (count & (count - 1))
        return items;
    void *more = occ_allocate(node, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(more, items, (size_t)count * size) : more;
}

static void add_member(layout *out, double member) {
    if (out->set_length == MOST_MEMBERS)
        occ_refuse(out->node, "the trees test for more than %d members", MOST_MEMBERS);
    out->sets = grown(out->node, out->sets, out->set_length, sizeof(double));
    out->sets[out->set_length++] = member;
}

/* Converters write a set as a chain of equalities with one outcome. Gives the chain's last node. */
static const tree_node *add_set(layout *out, const tree_node *test) {
    for (int length = 0;; length++) {
        for (int i = 0; i < test->value_count; i++)
            if (!isnan(test->values[i]))
                add_member(out, test->values[i]);
        const tree_node *next = test->if_false;
        if (test->mode != EQUAL || next->mode != EQUAL || next->feature != test->feature ||
            next->if_true != test->if_true || next->missing_is_true != test->missing_is_true ||
            length == out->trees->node_count)
            break;
        test = next;
    }
    add_member(out, NAN);
    return test;
}

/* The greatest value of the features' type that is below `bound`, or at most `bound`. */
static double last_on_left(double bound, bool is_strict, bool is_double) {
    if (is_double)
        return is_strict ? nextafter(bound, -INFINITY) : bound;
    float near = fabs(bound) > FLT_MAX ? (float)copysign(INFINITY, bound) : (float)bound;
    return near > bound || (is_strict && near == bound) ? nextafterf(near, -INFINITY) : near;
}

/* Gives the node's left and right children. */
static void add_split(layout *out, pending_node next, const tree_node *children[2]) {
    const tree_node *test = next.node;
    if (test->feature < 0 || test->feature > UINT32_MAX >> OCC_TREE_FLAG_BITS)
        occ_refuse(out->node, "%" PRId64 " in nodes_featureids is out of range", test->feature);
    tree_mode mode = test->mode;
    bool is_strict = mode == BELOW || mode == AT_LEAST;
    bool true_is_right = mode == AT_LEAST || mode == ABOVE || mode == UNEQUAL;
    uint32_t feature = (uint32_t)test->feature;
    split made = {
        .column = feature << OCC_TREE_FLAG_BITS, .parent = next.parent, .side = next.side};
    if (mode >= EQUAL) {
        made.column |= OCC_TESTS_MEMBERS, made.threshold = out->set_length;
        test = add_set(out, test);
    } else if (isnan(test->values[0]) || (is_strict && test->values[0] == -INFINITY)) {
        /* Every number has the same outcome, and goes left. */
        made.threshold = INFINITY, true_is_right = isnan(test->values[0]) || mode == BELOW;
    } else {
        made.threshold = last_on_left(test->values[0], is_strict, out->is_double);
    }
    if ((test->missing_is_true || mode == UNEQUAL) == true_is_right)
        made.column |= OCC_NAN_GOES_RIGHT;
    children[true_is_right] = test->if_true, children[!true_is_right] = test->if_false;
    out->last_feature = feature > out->last_feature ? feature : out->last_feature;
    out->splits = grown(out->node, out->splits, out->split_count, sizeof made);
    out->splits[out->split_count++] = made;
}

/* A walk takes at least one step, so a lone leaf gets a parent. */
static void add_tree(layout *out, int tree, pending_node *stack) {
    int node_count = out->trees->node_count, height = 1;
    const tree_node *root = out->trees->roots[tree];
    const tree_node stump = {.values = &(double){0}, .if_true = root, .if_false = root};
    stack[0] = (pending_node){root->mode == LEAF ? &stump : root, 0, -1, 0};
    while (height > 0) {
        pending_node next = stack[--height];
        if (next.depth > node_count)
            occ_refuse(out->node, "tree %d has a cycle: a node leads back to itself", tree);
        if (out->split_count / MOST_COPIES > node_count || out->leaf_count > MOST_WEIGHTS)
            occ_refuse(out->node, "the trees have too many paths: at most %d for each node",
                       MOST_COPIES);
        if (next.side == 1)
            out->splits[next.parent].last_left_leaf = out->leaf_count - 1 - tree;
        if (next.node->mode == LEAF) {
            out->leaves = grown(out->node, out->leaves, out->leaf_count, sizeof *out->leaves);
            out->leaves[out->leaf_count++] = next.node->votes;
            continue;
        }
        const tree_node *children[2];
        add_split(out, next, children);
        if (next.parent >= 0)
            out->splits[next.parent].inner_children |= 1 << next.side;
        for (int side = 1; side >= 0; side--)
            stack[height++] =
                (pending_node){children[side], next.depth + 1, out->split_count - 1, side};
    }
    out->starts[tree + 1] = out->split_count;
}

static occ_value *table(occ_node *node, occ_type type, int64_t count, const void *items) {
    return occ_constant(node, type, OCC_AXES(occ_size(node, count)), items);
}

static int bits_in(uint32_t number) {
    return number ? 1 + bits_in(number >> 1) : 0;
}

static int compare_columns(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Fills in the distinct ones in order, and gives their number. */
static int list_columns(const layout *in, uint32_t *columns) {
    for (int i = 0; i < in->split_count; i++)
        columns[i] = in->splits[i].column;
    qsort(columns, (size_t)in->split_count, sizeof *columns, compare_columns);
    int count = 1;
    for (int i = 1; i < in->split_count; i++)
        if (columns[i] != columns[count - 1])
            columns[count++] = columns[i];
    return count;
}

/* A tree starts at the same place in preorder as in the kernel's order. */
static int place_of(const layout *in, int position) {
    split each = in->splits[position];
    return each.parent < 0 ? position : in->splits[each.parent].last_left_leaf + each.side;
}

/* What the kernels read, in their order. */
typedef struct {
    int32_t *links;
    double *thresholds;
    uint32_t *columns;
    int column_count, shift;
    bool links_hold_columns;
} tables;

static tables tables_of(const layout *in) {
    size_t count = (size_t)in->split_count;
    tables out = {.links = occ_allocate(in->node, count, sizeof *out.links),
                  .thresholds = occ_allocate(in->node, count, sizeof *out.thresholds),
                  .columns = occ_allocate(in->node, count, sizeof *out.columns)};
    uint32_t distances = 0;
    for (int i = 0; i < in->split_count; i++)
        distances |= (uint32_t)abs(in->splits[i].last_left_leaf - place_of(in, i));
    out.column_count = list_columns(in, out.columns);
    out.shift = OCC_TREE_FLAG_BITS + bits_in((uint32_t)out.column_count - 1);
    out.links_hold_columns = out.shift + bits_in(distances | 1) < 32;
    if (!out.links_hold_columns)
        out.shift = OCC_TREE_FLAG_BITS, out.column_count = in->split_count;

    for (int i = 0; i < in->split_count; i++) {
        split each = in->splits[i];
        int place = place_of(in, i);
        out.thresholds[place] = each.threshold;
        out.links[place] = (each.last_left_leaf - place) * (1 << out.shift) + each.inner_children;
        if (out.links_hold_columns) {
            const uint32_t *column = bsearch(&each.column, out.columns, (size_t)out.column_count,
                                             sizeof *column, compare_columns);
            out.links[place] += (int32_t)(column - out.columns) << OCC_TREE_FLAG_BITS;
        } else {
            out.columns[place] = each.column;
        }
    }
    return out;
}

static occ_value *threshold_keys(const layout *in, const double *thresholds) {
    int32_t *keys = occ_allocate(in->node, (size_t)in->split_count, sizeof *keys);
    for (int i = 0; i < in->split_count; i++)
        keys[i] = occ_tree_key((float)thresholds[i], 0);
    return table(in->node, OCC_INT32, in->split_count, keys);
}

/* For each row and tree, the number of a leaf. */
static occ_value *reached_leaves(const layout *in, occ_value *x) {
    occ_node *node = in->node;
    tables made = tables_of(in);
    occ_expr *rows = occ_dim(x, 0), *trees = occ_size(node, in->trees->tree_count);
    occ_value *leaves = occ_tensor(node, OCC_INT32, OCC_AXES(rows, trees));
    occ_arg *starts = occ_reads_weights(table(node, OCC_INT32, in->trees->tree_count, in->starts)),
            *links = occ_reads_weights(table(node, OCC_INT32, in->split_count, made.links)),
            *shift = occ_pass(occ_size(node, made.shift)),
            *columns = occ_reads_weights(table(node, OCC_UINT32, made.column_count, made.columns));
    if (made.links_hold_columns && !in->is_double && in->set_length == 0) {
        bool is_large = occ_target_of(node)->is_large;
        occ_expr *keys = occ_times(occ_min(rows, occ_size(node, is_large ? OCC_TREE_ROWS : 1)),
                                   made.column_count);
        occ_call(node, is_large ? &occ_walk_trees_kernel : &occ_walk_each_tree_kernel,
                 occ_writes(leaves), occ_reads(x), occ_pass(rows), occ_pass(occ_dim(x, 1)), starts,
                 occ_pass(trees), links, shift, columns,
                 occ_reads_weights(threshold_keys(in, made.thresholds)),
                 occ_pass(occ_size(node, made.column_count)), occ_scratch(node, OCC_INT32, keys));
        return leaves;
    }
    occ_value *thresholds = occ_converted(
        node, table(node, OCC_DOUBLE, in->split_count, made.thresholds), occ_type_of(x));
    thresholds = table(node, occ_type_of(x), in->split_count, occ_constant_data(thresholds));
    occ_call(node, &occ_walk_any_trees_kernel, occ_writes(leaves),
             occ_reads(occ_converted(node, x, OCC_DOUBLE)), occ_pass(rows), occ_pass(occ_dim(x, 1)),
             starts, occ_pass(trees), links, shift, columns,
             occ_reads_weights(in->is_double ? NULL : thresholds),
             occ_reads_weights(in->is_double ? thresholds : NULL),
             occ_reads_weights(in->set_length ? table(node, OCC_DOUBLE, in->set_length, in->sets)
                                              : NULL),
             occ_pass(occ_size(node, made.links_hold_columns ? (1 << made.shift) - 1 : 0)));
    return leaves;
}

/* A boosted tree votes for few of the targets, so leaves hold only a span of them. Gives the
 * span's width, and fills in where it starts for each tree. */
static int64_t find_spans(const layout *in, int32_t *firsts) {
    int64_t targets = in->trees->target_count, width = 1;
    for (int tree = 0, leaf = 0; tree < in->trees->tree_count; tree++) {
        int64_t first = targets - 1, last = 0;
        for (; leaf <= in->starts[tree + 1] + tree; leaf++)
            for (const tree_vote *vote = in->leaves[leaf]; vote; vote = vote->next) {
                if (vote->target < 0 || vote->target >= targets)
                    occ_refuse(in->node,
                               "a leaf votes for class or target %" PRId64
                               ", but there are only %" PRId64,
                               vote->target, targets);
                first = vote->target < first ? vote->target : first;
                last = vote->target > last ? vote->target : last;
            }
        firsts[tree] = (int32_t)first;
        width = last - first >= width ? last - first + 1 : width;
    }
    for (int tree = 0; tree < in->trees->tree_count; tree++)
        firsts[tree] = firsts[tree] + width > targets ? (int32_t)(targets - width) : firsts[tree];
    return width;
}

static double no_votes(occ_op op) {
    return op == OCC_ADD ? 0 : op == OCC_MIN ? INFINITY : -INFINITY;
}

static occ_value *leaf_weights(const layout *in, const int32_t *firsts, int64_t width, occ_op op) {
    if (width * in->leaf_count > MOST_WEIGHTS)
        occ_refuse(in->node, "the leaves need more than %d weights", MOST_WEIGHTS);
    double *weights = occ_allocate(in->node, (size_t)(width * in->leaf_count), sizeof *weights);
    for (int64_t i = 0; i < width * in->leaf_count; i++)
        weights[i] = no_votes(op);
    for (int tree = 0, leaf = 0; tree < in->trees->tree_count; tree++)
        for (; leaf <= in->starts[tree + 1] + tree; leaf++)
            for (const tree_vote *vote = in->leaves[leaf]; vote; vote = vote->next) {
                double *sum = &weights[leaf * width + vote->target - firsts[tree]];
                *sum = op == OCC_ADD ? *sum + vote->weight
                                     : (op == OCC_MIN ? fmin : fmax)(*sum, vote->weight);
            }
    occ_shape shape = OCC_AXES(occ_size(in->node, in->leaf_count), occ_size(in->node, width));
    return occ_converted(in->node, occ_constant(in->node, OCC_DOUBLE, shape, weights),
                         in->is_double ? OCC_DOUBLE : OCC_FLOAT);
}

/* For each leaf, from those for each tree. */
static const int32_t *first_targets(const layout *in, const int32_t *firsts) {
    int32_t *each = occ_allocate(in->node, (size_t)in->leaf_count, sizeof *each);
    for (int tree = 0, leaf = 0; tree < in->trees->tree_count; tree++)
        for (; leaf <= in->starts[tree + 1] + tree; leaf++)
            each[leaf] = firsts[tree];
    return each;
}

static occ_value *added_votes(const layout *in, occ_value *leaves, const vote_lists *votes) {
    occ_node *node = in->node;
    occ_expr *rows = occ_dim(leaves, 0), *targets = occ_size(node, in->trees->target_count);
    occ_value *totals = occ_tensor(node, OCC_FLOAT, OCC_AXES(rows, targets));
    occ_call(node, &occ_add_votes_kernel, occ_writes(totals), occ_reads(leaves), occ_pass(rows),
             occ_pass(occ_dim(leaves, 1)), occ_pass(targets),
             occ_reads_weights(table(node, OCC_UINT16, in->leaf_count, votes->lists)),
             occ_reads_weights(table(node, OCC_UINT16, votes->count, votes->targets)),
             occ_reads_weights(table(node, OCC_FLOAT, votes->count, votes->weights)));
    return totals;
}

static occ_value *combined_votes(const layout *in, occ_value *leaves, occ_op op) {
    occ_node *node = in->node;
    int32_t *firsts = occ_allocate(node, (size_t)in->trees->tree_count, sizeof *firsts);
    int64_t width = find_spans(in, firsts), targets = in->trees->target_count;
    occ_value *weights = leaf_weights(in, firsts, width, op);
    vote_lists votes;
    if (op == OCC_ADD && !in->is_double && !occ_target_of(node)->is_large &&
        list_votes(node, weights, first_targets(in, firsts), &votes))
        return added_votes(in, leaves, &votes);
    occ_shape shape = OCC_AXES(occ_dim(leaves, 0), occ_size(node, targets));
    occ_index all = occ_index_over(node, shape);
    if (width == targets) {
        occ_index tree = occ_index_over(node, OCC_AXES(occ_dim(leaves, 1)));
        occ_expr *leaf = occ_cast(occ_load(leaves, OCC_AXES(all.at[0], tree.at[0])), OCC_SIZE);
        return occ_formula(node, all,
                           occ_reduce(op, tree, occ_load(weights, OCC_AXES(leaf, all.at[1]))));
    }
    occ_value *totals = occ_tensor(node, occ_type_of(weights), shape);
    occ_assign(node, all, totals, all, occ_real(node, occ_type_of(weights), no_votes(op)));

    occ_index loops =
        occ_index_over(node, occ_join(occ_shape_of(leaves), OCC_AXES(occ_dim(weights, 1))));
    occ_expr *leaf = occ_cast(occ_load(leaves, occ_part(loops, 0, 2)), OCC_SIZE);
    occ_expr *first =
        occ_load(table(node, OCC_INT32, in->trees->tree_count, firsts), OCC_AXES(loops.at[1]));
    occ_expr *target = occ_add(loops.at[2], occ_cast(first, OCC_SIZE));
    occ_index at = OCC_AXES(loops.at[0], target);
    occ_assign(
        node, loops, totals, at,
        occ_binary(op, occ_load(totals, at), occ_load(weights, OCC_AXES(leaf, loops.at[2]))));
    return totals;
}

occ_value *forest_scores(occ_node *node, const forest *trees) {
    if (trees->tree_count == 0)
        occ_refuse(node, "the attributes hold no trees");
    layout laid = {.node = node,
                   .trees = trees,
                   .is_double = occ_type_of(occ_input(node, 0)) == OCC_DOUBLE,
                   .starts = occ_allocate(node, (size_t)trees->tree_count + 1, sizeof(int32_t))};
    pending_node *stack = occ_allocate(node, (size_t)trees->node_count + 2, sizeof *stack);
    for (int tree = 0; tree < trees->tree_count; tree++)
        add_tree(&laid, tree, stack);
    occ_value *x = feature_rows(node, 0, laid.is_double ? OCC_DOUBLE : OCC_FLOAT);
    occ_require(node, occ_less(occ_size(node, laid.last_feature), occ_dim(x, 1)),
                "the trees test feature %" PRIu32 ", which input %s lacks", laid.last_feature,
                occ_describe(occ_input(node, 0)));

    occ_op op = trees->aggregate == MINIMUM   ? OCC_MIN
                : trees->aggregate == MAXIMUM ? OCC_MAX
                                              : OCC_ADD;
    occ_value *totals = combined_votes(&laid, reached_leaves(&laid, x), op);
    occ_index at = occ_index_over(node, occ_shape_of(totals));
    occ_expr *score = occ_load(totals, at);
    if (trees->aggregate == AVERAGE)
        score = occ_div(score, occ_like(score, trees->tree_count));
    else if (op != OCC_ADD)
        score =
            occ_select(occ_equal(score, occ_like(score, no_votes(op))), occ_like(score, 0), score);
    return occ_formula(node, at, score);
}
