#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/svm.h"

static void svm_regressor(occ_node *node) {
    check_svm_attributes(node);
    occ_expr *supports = size_attribute(node, "n_supports", 0);
    occ_value *x =
        occ_is(supports, 0) ? feature_rows(node, 0, OCC_FLOAT) : similarities(node, supports);
    occ_value *scores = decision_values(node, x, occ_size(node, 1));
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_expr *score = occ_load(scores, at);
    if (flag_attribute(node, "one_class"))
        score = occ_select(occ_less(occ_like(score, 0), score), occ_like(score, 1),
                           occ_like(score, -1));
    occ_set_output(node, 0, transformed(node, occ_formula(node, at, score), named_transform(node)));
}

OCC_PLUGIN({.schema = &ml_SVMRegressor, .since = 1, .define = svm_regressor})
