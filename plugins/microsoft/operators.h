/* The definitions that plugin.c lists, file by file. */
#ifndef MICROSOFT_OPERATORS_H
#define MICROSOFT_OPERATORS_H

#include "operands.h"

typedef void definition(occ_node *node);

definition attention, multi_head_attention, quantised_attention;
definition group_query_attention;
definition rotary_embedding;
definition embed_layer_norm, quantised_embed_layer_norm, layer_norm, simplified_layer_norm,
    skip_layer_norm, skip_simplified_layer_norm;
definition gelu, fast_gelu, quick_gelu, fused_conv, fused_gemm, fused_matmul;
definition matmul_n_bits, gather_block_quantised;
definition dynamic_quantise_matmul, matmul_integer_to_float, quantised_gemm;
definition dynamic_quantise_lstm;
definition quantise, dequantise, qlinear_add, qlinear_average_pool, qlinear_concat, qlinear_conv,
    qlinear_global_average_pool, qlinear_leaky_relu, qlinear_mul, qlinear_reduce_mean,
    qlinear_sigmoid, qlinear_softmax, qlinear_where, nhwc_max_pool;

#endif
