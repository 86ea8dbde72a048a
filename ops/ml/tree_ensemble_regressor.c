#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

#include "shared/forest.h"

static void tree_ensemble_regressor(occ_node *node) {
    forest trees =
        read_numbered_forest(node, "target", ranged_attribute(node, "n_targets", 1, INT32_MAX));
    trees.aggregate =
        (tree_aggregate)occ_attr_choice(node, "aggregate_function", "AVERAGE|SUM|MIN|MAX");
    occ_value *scores = with_base_values(node, forest_scores(node, &trees));
    occ_set_output(
        node, 0, occ_converted(node, transformed(node, scores, named_transform(node)), OCC_FLOAT));
}

OCC_PLUGIN({.schema = &ml_TreeEnsembleRegressor, .since = 1, .define = tree_ensemble_regressor})
