/* A convolution or a dense layer of codes, in the form that the kernels take. */
#ifndef ONNXCC_CPU_INTEGER_LAYER_H
#define ONNXCC_CPU_INTEGER_LAYER_H

#include <onnxcc/memory.h>

#include "convolution.h"

typedef struct {
    convolution c;      /* `w` is int8, `bias` int32 and never NULL, and the result is of codes */
    occ_expr *x_zero;   /* an int32, which may only be known at run time */
    occ_value *w_zero;  /* int8[filters], or NULL */
    occ_value *factors; /* float[filters]; NULL if the results are the int32 sums */
    occ_value *shared_scales; /* see weighted_sum */
} integer_layer;

static inline int64_t code_size(const convolution *c) {
    return occ_type_bits(occ_type_of(c->x)) / 8;
}

/* An element of `x` as `type`; 0 if `x` is NULL. */
occ_expr *per_filter(occ_value *x, occ_expr *filter, occ_type type);

/* The kernels want the input signed or unsigned, whatever its type: what that adds to its codes. */
int64_t code_offset(const integer_layer *layer, bool as_signed);
occ_arg *pass_code_terms(occ_node *node, const integer_layer *layer, bool as_signed,
                         bool has_small_weights);
/* sum(w - w_zero) */
occ_value *filter_sums(occ_node *node, const integer_layer *layer);
/* bias - x_zero * sum(w - w_zero) */
occ_value *starts_of(occ_node *node, const integer_layer *layer, bool as_signed);
/* One shift, of `*shift` at most, serves all filters. NULL if that would round some filter's factor
 * so much that a result might move by a quarter of a step. */
occ_value *multipliers_for_one_shift(occ_node *node, const integer_layer *layer, int *shift);
occ_arg *pass_code_scaling(occ_node *node, const integer_layer *layer, int shift);

/* These call kernels, and give the result: with the vector functions, or in plain C. */
occ_value *convolve_codes(occ_node *node, const integer_layer *layer);
occ_value *convolve_codes_plainly(occ_node *node, const integer_layer *layer);

#endif
