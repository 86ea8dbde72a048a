#include <onnxcc/plugin.h>

#include "common/checks.h"
#include "common/scores.h"
#include "schemas.h"

static void linear_regressor(occ_node *node) {
    occ_value *scores = linear_scores(node, size_attribute(node, "targets", 1));
    occ_set_output(node, 0, transformed(node, scores, named_transform(node)));
}

OCC_PLUGIN({.schema = &ml_LinearRegressor, .since = 1, .define = linear_regressor})
