#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

/* Two classes may have a single row of coefficients, for the second. */
static bool has_one_score(occ_node *node) {
    int intercepts = occ_attr_floats(node, "intercepts").count;
    occ_expr *features = occ_dim(feature_rows(node, 0, OCC_FLOAT), 1);
    return intercepts ? intercepts == 1
                      : occ_is(features, occ_attr_floats(node, "coefficients").count);
}

static void linear_classifier(occ_node *node) {
    occ_value *labels = list_attribute(node, "classlabels_ints", "classlabels_strings");
    bool is_binary = occ_is(occ_count(labels), 2) && has_one_score(node);
    score_transform transform = named_transform(node);
    occ_value *given = linear_scores(node, is_binary ? occ_size(node, 1) : occ_count(labels));
    occ_value *scores = is_binary ? both_classes(node, given, 0) : given;
    occ_set_output(node, 0, best_labels(node, labels, scores));
    if (is_binary && transform == NO_TRANSFORM) /* as in ONNX Runtime */
        scores = both_classes(node, given, 1);
    occ_set_output(node, 1, transformed(node, scores, transform));
}

OCC_PLUGIN({.schema = &ml_LinearClassifier, .since = 1, .define = linear_classifier})
