#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

#include "shared/forest.h"

static bool votes_for_one_class(occ_ints classes) {
    for (int i = 1; i < classes.count; i++)
        if (classes.at[i] != classes.at[0])
            return false;
    return classes.count > 0;
}

static bool has_negative_weight(occ_node *node, int count) {
    const double *weights = reals_of_length(node, list_or_tensor(node, "class_weights"), count);
    for (int i = 0; i < count; i++)
        if (weights[i] < 0)
            return true;
    return false;
}

/* Converters give two classes one score, the second's, under either id. It is a probability,
 * unless a weight is negative or a transform is still to make it one. */
static occ_value *two_class_scores(occ_node *node, occ_value *scores, occ_ints classes) {
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(scores, 0), occ_size(node, 1)));
    occ_expr *score = occ_load(scores, occ_with(at, 1, occ_size(node, classes.at[0])));
    bool is_margin = has_negative_weight(node, classes.count) || named_transform(node) == LOGISTIC;
    return both_classes(node, occ_formula(node, at, score), is_margin ? 0 : 1);
}

static void tree_ensemble_classifier(occ_node *node) {
    occ_value *labels = list_attribute(node, "classlabels_int64s", "classlabels_strings");
    forest trees = read_numbered_forest(node, "class", occ_length(node, labels));
    occ_value *scores = with_base_values(node, forest_scores(node, &trees));
    occ_ints classes = occ_attr_ints(node, "class_ids");
    if (trees.target_count == 2 && votes_for_one_class(classes))
        scores = two_class_scores(node, scores, classes);
    occ_set_output(node, 0, best_labels(node, labels, scores));
    occ_set_output(
        node, 1, occ_converted(node, transformed(node, scores, named_transform(node)), OCC_FLOAT));
}

OCC_PLUGIN({.schema = &ml_TreeEnsembleClassifier, .since = 1, .define = tree_ensemble_classifier})
