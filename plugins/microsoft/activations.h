/* The activations that FusedGemm and DynamicQuantizeLSTM name in their attributes. */
#ifndef MICROSOFT_ACTIVATIONS_H
#define MICROSOFT_ACTIVATIONS_H

#include "operands.h"

/* For occ_build. */
typedef struct {
    const char *op;
    int opset;
} activation;

/* Gives a parameter such as "alpha", or else `fallback`. */
typedef double parameter_reader(occ_node *node, void *state, const char *name, double fallback);

/* `name` may be in either case of letters. */
activation activation_named(occ_node *node, const char *name, parameter_reader *read, void *state);

#endif
