/* The activation functions that more than one operator uses. */
#ifndef ONNXCC_KIT_ACTIVATIONS_H
#define ONNXCC_KIT_ACTIVATIONS_H

#include <onnxcc/plugin.h>

occ_expr *leaky_relu(occ_expr *x, occ_expr *slope);
occ_expr *thresholded_relu(occ_expr *x, double threshold);
occ_expr *elu(occ_expr *x, double alpha);
occ_expr *sigmoid(occ_expr *x);
occ_expr *hard_sigmoid(occ_expr *x, double alpha, double beta);
occ_expr *softplus(occ_expr *x);
occ_expr *softsign(occ_expr *x);
occ_expr *gelu(occ_expr *x, bool by_tanh);

#endif
