/* What the support vector machines share. */
#ifndef ONNXCC_OPS_SVM_H
#define ONNXCC_OPS_SVM_H

#include <onnxcc/kit/scores.h>

/* The rules that hold even for a linear machine, which does not read these attributes. */
void check_svm_attributes(occ_node *node);
/* The kernel function of each row of the input with each of `count` support vectors. */
occ_value *similarities(occ_node *node, occ_expr *count);
/* The products of `x` with `count` rows of the attribute `coefficients`, plus the first `rho`. */
occ_value *decision_values(occ_node *node, occ_value *x, occ_expr *count);

#endif
