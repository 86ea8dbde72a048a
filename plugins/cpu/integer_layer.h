/* A convolution or a dense layer of 8-bit codes, in the form that the kernels take. */
#ifndef ONNXCC_CPU_INTEGER_LAYER_H
#define ONNXCC_CPU_INTEGER_LAYER_H

#include "convolution.h"

typedef struct {
    convolution c;      /* `w` is int8, `bias` int32 and never NULL, and the bounds are codes */
    occ_expr *x_zero;   /* an int32, which may only be known at run time */
    occ_value *w_zero;  /* int8[filters], or NULL */
    occ_value *factors; /* float[filters]; NULL if the results are the int32 sums */
    occ_type result;
    int64_t y_zero;
} integer_layer;

/* The kernels want the input signed or unsigned, whatever its type: what that adds to its codes. */
int64_t code_offset(const integer_layer *layer, bool as_signed);
occ_arg *pass_code_terms(occ_node *node, const integer_layer *layer, bool as_signed,
                         bool has_small_weights);

/* These call kernels, and give the result: with the vector functions, or in plain C. */
occ_value *convolve_codes(occ_node *node, const integer_layer *layer);
occ_value *convolve_codes_plainly(occ_node *node, const integer_layer *layer);

#endif
