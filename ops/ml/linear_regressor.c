#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

static void linear_regressor(occ_node *node) {
    occ_value *scores = linear_scores(node, size_attribute(node, "targets", 1));
    occ_set_output(node, 0, transformed(node, scores, named_transform(node)));
}

OCC_PLUGIN({.schema = &ml_LinearRegressor, .since = 1, .define = linear_regressor})
