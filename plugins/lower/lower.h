/* Lowers each form in which a model states heavy work to one of the layers in kit/layers.h. */
#ifndef ONNXCC_LOWER_H
#define ONNXCC_LOWER_H

#include <onnxcc/kit/layers.h>

/* The fusions, one for each form. Those of statically quantised models are in quantised/. */
void lower_conv(occ_node *node);
void lower_conv_transpose(occ_node *node);
void lower_conv_integer(occ_node *node);
void lower_gemm(occ_node *node);
void lower_matmul(occ_node *node);
void lower_matmul_integer(occ_node *node);
void lower_written_attention(occ_node *node);
void lower_max_pool(occ_node *node);
void lower_average_pool(occ_node *node);
void narrow_product(occ_node *node);
void narrow_attention(occ_node *node);
void loop_over_bands(occ_node *node);
void stream_chain(occ_node *node);
void stream_conv(occ_node *node);
void stream_pool(occ_node *node);
void stream_product(occ_node *node);

/* formulas.c: the definitions of the layers. */
void define_conv(occ_node *node);
void define_product(occ_node *node);
void define_attention(occ_node *node);
void define_pool(occ_node *node);
/* With the bias, and then clamped or requantised. */
occ_expr *finished_sum(occ_node *node, const weighted_sum *sum, occ_expr *total, occ_expr *filter);

/* operands.c */
/* Takes in a Relu, or a Clip with constant bounds, if one follows; then `*y` is its output. */
layer_result take_clamp(occ_value **y);
/* `w` is a matrix, unless only 16 bits will do. */
narrow_weights narrow_weights_behind(occ_node *node, occ_value *w);
/* For ConvInteger and MatMulInteger. False if a layer cannot describe their zero points. */
bool read_codes(occ_node *node, occ_expr *filters, weighted_sum *sum);

#endif
