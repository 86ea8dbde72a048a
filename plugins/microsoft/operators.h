/* The definitions that plugin.c lists, file by file. */
#ifndef MICROSOFT_OPERATORS_H
#define MICROSOFT_OPERATORS_H

#include "operands.h"

typedef void definition(occ_node *node);

definition attention, decoder_masked_attention, multi_head_attention, quantised_attention;
definition group_query_attention;
definition sparse_attention;
definition multimodal_rotary_embedding, rotary_embedding;
definition causal_conv_with_state, gated_delta_net, linear_attention, linear_attention_gate;
definition mixture_of_experts, quantised_mixture_of_experts;
definition group_router;
definition ngram_hash_mapping;
definition branchwise_rms_norm, engram_gate, gated_add, gated_rms_norm, hyper_connection_post_mix,
    hyper_connection_pre_mix, scaled_silu;
definition embed_layer_norm, quantised_embed_layer_norm, layer_norm, simplified_layer_norm,
    skip_layer_norm, skip_simplified_layer_norm;
definition gelu, fast_gelu, quick_gelu, fused_conv, fused_gemm, fused_matmul;
definition matmul_bnb4, matmul_n_bits, gather_block_quantised;
definition dynamic_quantise_matmul, matmul_integer_to_float, quantised_gemm;
definition dynamic_quantise_lstm;
definition quantise, dequantise, qlinear_add, qlinear_average_pool, qlinear_concat, qlinear_conv,
    qlinear_global_average_pool, qlinear_leaky_relu, qlinear_mul, qlinear_reduce_mean,
    qlinear_sigmoid, qlinear_softmax, qlinear_where, nhwc_max_pool;
definition conv_transpose_with_dynamic_pads, expand_dims, gather_nd, grid_sample, matmul_integer16,
    pad, range, trilu, unique;
definition cdist, ngram_repeat_block, unfold_tensor;
definition crop_and_resize;

#endif
