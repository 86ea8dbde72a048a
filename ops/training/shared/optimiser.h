/* What Adagrad, Adam and Momentum share. */
#ifndef ONNXCC_OPS_OPTIMISER_H
#define ONNXCC_OPS_OPTIMISER_H

#include <onnxcc/plugin.h>

enum { MOST_AVERAGES = 2 };

/* One element of a tensor that is being trained. All have the tensor's type. */
typedef struct {
    occ_expr *rate, *turn;
    occ_expr *x, *gradient; /* the gradient includes that of the norm */
    occ_expr *averages[MOST_AVERAGES];
} trained_element;

/* `update` changes `x` and the averages. */
void define_optimiser(occ_node *node, int averages, void (*update)(occ_node *, trained_element *));
/* A float attribute, in the type of `x`. */
occ_expr *coefficient(occ_node *node, const char *name, occ_expr *x);

#endif
