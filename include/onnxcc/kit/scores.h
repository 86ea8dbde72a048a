/* What the classifiers and regressors share. Features and scores have a row for each sample. */
#ifndef ONNXCC_KIT_SCORES_H
#define ONNXCC_KIT_SCORES_H

#include <onnxcc/plugin.h>

typedef enum { NO_TRANSFORM, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT } score_transform;

/* An input as a matrix of `type`; a list is one row. */
occ_value *feature_rows(occ_node *node, int position, occ_type type);
/* A list attribute, which must have just enough values, in the given shape. */
occ_value *shaped_attribute(occ_node *node, const char *name, occ_shape shape);
/* The value for an element's last axis, from a list with one for each feature or one for all. */
occ_expr *feature_value(occ_node *node, const char *name, occ_value *list, occ_value *x,
                        occ_index at);
/* The dot product of each row of `x` with each of `count` rows in an attribute. */
occ_value *products_with(occ_node *node, occ_value *x, const char *name, occ_expr *count);
/* From the attributes `coefficients` and `intercepts`. */
occ_value *linear_scores(occ_node *node, occ_expr *count);

/* The attribute post_transform, where it is a string. */
score_transform named_transform(occ_node *node);
occ_value *transformed(occ_node *node, occ_value *scores, score_transform transform);
/* From the second class's score s, the columns `total - s` and s. */
occ_value *both_classes(occ_node *node, occ_value *scores, double total);
/* The label of each row's first greatest score. */
occ_value *best_labels(occ_node *node, occ_value *labels, occ_value *scores);

#endif
