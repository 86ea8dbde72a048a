#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/svm.h"
#include "svm_classifier_kernel.h"

/* Where each class's support vectors start, and then their count. */
static const int64_t *class_starts(occ_node *node, int classes) {
    occ_ints counts = occ_attr_ints(node, "vectors_per_class");
    if (counts.count != 0 && counts.count != classes)
        occ_refuse(node, "vectors_per_class must have a value for each of %d classes, but has %d",
                   classes, counts.count);
    int64_t *starts = occ_allocate(node, (size_t)classes + 1, sizeof *starts);
    for (int i = 0; i < counts.count; i++) {
        if (counts.at[i] < 0 || counts.at[i] > INT32_MAX - starts[i])
            occ_refuse(node, "%lld in vectors_per_class is out of range", (long long)counts.at[i]);
        starts[i + 1] = starts[i] + counts.at[i];
    }
    return starts;
}

static occ_value *probabilities(occ_node *node, occ_value *scores, occ_expr *classes) {
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_shape pairs = OCC_AXES(occ_dim(scores, 1));
    occ_expr *slope = occ_load_broadcast(shaped_attribute(node, "prob_a", pairs), at),
             *offset = occ_load_broadcast(shaped_attribute(node, "prob_b", pairs), at);
    occ_expr *odds = occ_exp(occ_add(occ_mul(occ_load(scores, at), slope), offset));
    occ_expr *chance = occ_div(occ_like(odds, 1), occ_plus(odds, 1));
    occ_value *chances =
        occ_formula(node, at, occ_clamp(chance, occ_like(odds, 1e-7), occ_like(odds, 1 - 1e-7)));
    occ_value *y = occ_tensor(node, OCC_FLOAT, OCC_AXES(occ_dim(scores, 0), classes));
    occ_index row = occ_index_over(node, OCC_AXES(occ_dim(scores, 0)));
    occ_call_over(node, row, &occ_svm_probabilities_kernel, occ_writes_at(y, row),
                  occ_reads_at(chances, row), occ_pass(classes),
                  occ_scratch(node, OCC_FLOAT, occ_mul(classes, classes)),
                  occ_scratch(node, OCC_FLOAT, classes));
    return y;
}

/* Gives the scores, and sets `wins` to the number of pairs that each class wins. */
static occ_value *hold_contests(occ_node *node, int count, const int64_t *starts,
                                occ_value **wins) {
    occ_expr *classes = occ_size(node, count), *vectors = occ_size(node, starts[count]),
             *pairs = occ_size(node, (int64_t)count * (count - 1) / 2);
    occ_value *x = similarities(node, vectors),
              *scores = occ_tensor(node, OCC_FLOAT, OCC_AXES(occ_dim(x, 0), pairs));
    *wins = occ_tensor(node, OCC_INT32, OCC_AXES(occ_dim(x, 0), classes));
    occ_index row = occ_index_over(node, OCC_AXES(occ_dim(x, 0)));
    occ_call_over(
        node, row, &occ_svm_contests_kernel, occ_writes_at(scores, row), occ_writes_at(*wins, row),
        occ_reads_at(x, row),
        occ_reads(shaped_attribute(node, "coefficients", OCC_AXES(occ_plus(classes, -1), vectors))),
        occ_reads(shaped_attribute(node, "rho", OCC_AXES(pairs))),
        occ_reads(occ_constant(node, OCC_INT64, OCC_AXES(occ_plus(classes, 1)), starts)),
        occ_pass(classes));
    if (occ_attr_floats(node, "prob_a").count > 0)
        return probabilities(node, scores, classes);
    return count == 2 ? both_classes(node, scores, 0) : scores;
}

static void svm_classifier(occ_node *node) {
    check_svm_attributes(node);
    occ_value *labels = list_attribute(node, "classlabels_ints", "classlabels_strings"), *scores,
              *ranks;
    int classes = occ_length(node, labels);
    const int64_t *starts = class_starts(node, classes);
    if (starts[classes] > 0)
        scores = hold_contests(node, classes, starts, &ranks);
    else
        scores = ranks = decision_values(node, feature_rows(node, 0, OCC_FLOAT), occ_count(labels));
    occ_set_output(node, 0, best_labels(node, labels, ranks));
    occ_set_output(node, 1, transformed(node, scores, named_transform(node)));
}

OCC_PLUGIN({.schema = &ml_SVMClassifier, .since = 1, .define = svm_classifier})
