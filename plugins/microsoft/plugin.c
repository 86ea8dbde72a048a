/* ONNX Runtime's own operators, which its optimiser, quantisers and exporters leave in a model. */
#include "operators.h"

#define MICROSOFT(op, function, spelling)                                                          \
    {                                                                                              \
        .schema = &(const occ_schema){.domain = "com.microsoft",                                   \
                                      .name = (op),                                                \
                                      .signature = (spelling),                                     \
                                      .newest_opset = 1},                                          \
        .since = 1, .define = (function)                                                           \
    }

#define FLOATS "float | float16 | bfloat16"
#define T_FLOAT " where T: " FLOATS
#define T_REAL T_FLOAT " | double"
#define V_REAL ", V: " FLOATS " | double"
#define M_FLOAT ", M: " FLOATS
#define CODES "int8 | uint8"
#define T_CODES " where T: " CODES
#define WIDE_CODES CODES " | int16 | uint16 | int4 | uint4"

#define HEADS "num_heads: int, scale: float = 0.0"
#define MASKING HEADS ", mask_filter_value: float = -10000.0, unidirectional: int = 0"
#define PROJECTING MASKING ", do_rotary?: int, past_present_share_buffer?: int"
#define WINDOW "auto_pad: string = \"NOTSET\", pads?: ints, strides?: ints"
#define FILTERS WINDOW ", dilations?: ints, kernel_shape?: ints, group: int = 1"
#define POOL WINDOW ", kernel_shape: ints, ceil_mode: int = 0"
#define PRODUCT "alpha: float = 1.0, transA: int = 0, transB: int = 0"
#define NORM "<axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1>"
#define SKIP_RESULTS " -> (output: T, mean?: float, inv_std_var?: float, input_skip_bias_sum?: T)"
#define ROTATION                                                                                   \
    "interleaved: int = 0, is_packed_batching?: int, num_heads: int = 0, rotary_embedding_dim: "   \
    "int = 0, scale: float = 1.0"
#define ROTATED                                                                                    \
    " (input: T, position_ids: int64, cos_cache: T, sin_cache: T) -> (output: T)" T_FLOAT
#define RECURRENCE "chunk_size?: int, scale: float = 0.0, update_rule: string = \"gated_delta\""
#define EXPERTS                                                                                    \
    "k: int = 1, normalize_routing_weights: int = 0, use_sparse_mixer?: int,"                      \
    " activation_type: string = \"relu\", activation_alpha: float = 1.0,"                          \
    " activation_beta: float = 0.0, swiglu_fusion: int = 0, swiglu_limit?: float,"                 \
    " swiglu_limit_after_activation?: int"
#define NARROW_FLOATS "float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1"
#define CODED(x) x ": T, " x "_scale: float, " x "_zero_point?: T, "
#define TO_CODES "Y_scale: float, Y_zero_point?: T) -> (Y: T)" T_CODES

/* ONNX Runtime puts these two in the default domain, the first even before the standard had it. */
static const occ_schema early_layer_norm_schema = {
    .name = "LayerNormalization",
    .versions = (const occ_version[]){
        {1,
         NORM " (X: T, Scale: V, B?: V) -> (Y: V, Mean?: float, InvStdDev?: float)" T_REAL V_REAL},
        {17, NULL},
        {0}}};

static const occ_schema simplified_layer_norm_schema = {
    .name = "SimplifiedLayerNormalization",
    .signature = NORM " (X: T, scale: V) -> (Y: V, inv_std_var?: float)" T_REAL V_REAL};

OCC_PLUGIN(
    MICROSOFT("Attention", attention,
              "<" PROJECTING ", qkv_hidden_sizes?: ints, rotary_embedding_dim?: int>"
              " (input: T, weights: T, bias?: T, mask_index?: int32, past?: T, attention_bias?: T,"
              " past_sequence_length?: int32) -> (output: T, present?: T)" T_FLOAT),
    MICROSOFT("QAttention", quantised_attention,
              "<" PROJECTING "> (input: A, weight: B, bias: T, input_scale: T, weight_scale: T,"
              " mask_index?: int32, input_zero_point?: A, weight_zero_point?: B, past?: T)"
              " -> (output: T, present?: T)" T_FLOAT ", A: " CODES ", B: " CODES),
    MICROSOFT("MultiHeadAttention", multi_head_attention,
              "<" MASKING "> (query: T, key?: T, value?: T, bias?: T, key_padding_mask?: int32,"
              " attention_bias?: T, past_key?: T, past_value?: T, past_sequence_length?: int32,"
              " cache_indirection?: int32)"
              " -> (output: T, present_key?: T, present_value?: T, qk?: T)" T_FLOAT),
    MICROSOFT("DecoderMaskedMultiHeadAttention", decoder_masked_attention,
              "<" HEADS ", mask_filter_value: float = -10000.0, output_qk?: int,"
              " past_present_share_buffer?: int> (query: T, key?: T, value?: T, mask_index?: int32,"
              " attention_bias?: T, past_key?: T, past_value?: T, past_sequence_length?: int32,"
              " beam_width?: int32, cache_indirection?: int32, bias?: T)"
              " -> (output: T, present_key?: T, present_value?: T, qk?: T)" T_FLOAT),
    MICROSOFT("GroupQueryAttention", group_query_attention,
              "<" HEADS ", kv_num_heads: int, causal: int = 1, local_window_size: int = -1,"
              " softcap: float = 0.0, smooth_softmax: int = -1, do_rotary: int = 0,"
              " rotary_interleaved: int = 0, qk_output: int = 0, sliding_window_cache: int = 0,"
              " kv_cache_bit_width?: int, k_quant_type?: string, v_quant_type?: string,"
              " q_norm_epsilon?: float, k_norm_epsilon?: float, qk_norm_epsilon: float = 1e-6>"
              " (query: T, key?: T, value?: T, past_key?: C, past_value?: C, seqlens_k: int32,"
              " total_sequence_length: int32, cos_cache?: T, sin_cache?: T, position_ids?: int64,"
              " attention_bias?: T, head_sink?: T, k_scale?: float, v_scale?: float,"
              " q_norm_weight?: T, k_norm_weight?: T, query_seqlens?: int32)"
              " -> (output: T, present_key?: C, present_value?: C, output_qk?: T)" T_FLOAT
              ", C: " FLOATS " | " CODES),
    MICROSOFT("SparseAttention", sparse_attention,
              "<" HEADS ", kv_num_heads: int, sparse_block_size: int, do_rotary: int = 0,"
              " rotary_interleaved: int = 0> (query: T, key?: T, value?: T, past_key: T,"
              " past_value: T, block_row_indices: int32, block_col_indices: int32,"
              " total_sequence_length: int32, key_total_sequence_lengths: int32, cos_cache?: T,"
              " sin_cache?: T) -> (output: T, present_key?: T, present_value?: T)" T_FLOAT),
    MICROSOFT("RotaryEmbedding", rotary_embedding, "<" ROTATION ">" ROTATED),
    MICROSOFT("MRotaryEmbedding", multimodal_rotary_embedding,
              "<" ROTATION ", mrope_section: ints, mrope_layout: int = 0>" ROTATED),

    MICROSOFT("CausalConvWithState", causal_conv_with_state,
              "<activation?: string, channels_last: int = 0, dilation: int = 1, ndim?: int,"
              " input_channel_offset?: int, input_channels?: int, state_channels_last?: int,"
              " state_length?: int, state_update_capacity?: int, state_window?: int>"
              " (input: T, weight: T, bias?: T, past_state?: T)"
              " -> (output: T, present_state?: T)" T_FLOAT),
    MICROSOFT("LinearAttention", linear_attention,
              "<" RECURRENCE ", q_num_heads: int, kv_num_heads: int, state_window?: int>"
              " (query: T, key: T, value: T, past_state?: M, decay?: T, beta?: T)"
              " -> (output: T, present_state?: M)" T_FLOAT M_FLOAT),
    MICROSOFT("LinearAttentionGate", linear_attention_gate,
              "(a: T, dt_bias: float, decay_scale: float, b?: T) -> (decay: T, beta?: T)" T_FLOAT),
    MICROSOFT("GatedDeltaNet", gated_delta_net,
              "<" RECURRENCE ", beta_activation?: string, gate_activation?: string,"
              " gate_lower_bound: float = -5.0, qk_l2_norm: int = 0, state_update_capacity?: int>"
              " (query: T, key?: T, value?: T, cu_seqlens?: int32, decay?: M, beta?: M,"
              " initial_state?: float, a_log?: float, dt_bias?: float, capture_count?: int32,"
              " state_update_active?: int32)"
              " -> (output: T, final_state?: float, state_update?: float)" T_FLOAT M_FLOAT),

    MICROSOFT("MoE", mixture_of_experts,
              "<" EXPERTS "> (input: T, router_probs: T, fc1_experts_weights: T,"
              " fc1_experts_bias?: T, fc2_experts_weights: T, fc2_experts_bias?: T,"
              " fc3_experts_weights?: T, fc3_experts_bias?: T) -> (output: T)" T_FLOAT),
    MICROSOFT("QMoE", quantised_mixture_of_experts,
              "<" EXPERTS ", accuracy_level?: int, block_size?: int, expert_weight_bits: int = 4,"
              " fc1_expert_weight_bits?: int, fc2_expert_weight_bits?: int,"
              " fc3_expert_weight_bits?: int, quant_type?: string, weights_prepacked: int = -1>"
              " (input: T, router_probs: T, fc1_experts_weights: uint8, fc1_scales?: M,"
              " fc1_experts_bias?: T, fc2_experts_weights: uint8, fc2_scales?: M,"
              " fc2_experts_bias?: T, fc3_experts_weights?: uint8, fc3_scales?: M,"
              " fc3_experts_bias?: T, fc1_zero_points?: uint8, fc2_zero_points?: uint8,"
              " fc3_zero_points?: uint8, router_weights?: T) -> (output: T)" T_FLOAT M_FLOAT),
    MICROSOFT("MoEGroupRouter", group_router,
              "<top_k: int, n_group: int = 1, topk_group: int = 1, group_topk: int = 2,"
              " router_sentinel: float = -10000.0>"
              " (logits: T, expert_bias: float, projection_weight?: T)"
              " -> (router_probs?: T, selection_scores?: float, router_weights?: float)" T_FLOAT),

    MICROSOFT("NGramHashMapping", ngram_hash_mapping,
              "<max_ngram_size: int, n_head_per_ngram: int, pad_id: int, reset_on_eos: int = 0>"
              " (input_ids: M, multipliers: M, vocab_sizes: M, past_ids?: M, head_offsets?: M,"
              " eos_token_id?: M, segment_ids?: int32) -> (hash_ids: M, present_ids?: M)"
              " where M: int32 | int64"),
    MICROSOFT("GatedAdd", gated_add,
              "(X: T, Y: T, gate: T, gate_weight?: T) -> (output: T)" T_FLOAT),
    MICROSOFT("ScaledSiLU", scaled_silu,
              "<alpha: float = 1.0> (X: T, scale?: M) -> (Y: T)" T_FLOAT M_FLOAT),
    MICROSOFT("GatedRMSNorm", gated_rms_norm,
              "<activation?: string, epsilon: float = 1e-5>"
              " (X: T, scale: T, gate: T) -> (Y: T)" T_FLOAT),
    MICROSOFT("BranchwiseRMSNorm", branchwise_rms_norm,
              "<epsilon: float = 1e-5, num_branches: int = 0>"
              " (X: T, scale?: M) -> (Y: T)" T_FLOAT M_FLOAT),
    MICROSOFT("HyperConnectionPreMix", hyper_connection_pre_mix,
              "<num_branches: int = 0, reduction_scale: float = 1.0>"
              " (streams: T, pre_mix: M) -> (output: T)" T_FLOAT M_FLOAT),
    MICROSOFT("HyperConnectionPostMix", hyper_connection_post_mix,
              "<num_branches: int = 0> (streams: T, block_output: T, post_mix: M, stream_mix?: M)"
              " -> (output: T)" T_FLOAT M_FLOAT),
    MICROSOFT("EngramGate", engram_gate,
              "<epsilon: float = 1e-5> (key: T, query: T, value: T, key_norm_scale: T,"
              " query_norm_scale: T, conv_norm_scale?: T)"
              " -> (output: T, gated_value_normed?: T)" T_FLOAT),

    MICROSOFT("EmbedLayerNormalization", embed_layer_norm,
              "<epsilon: float = 1e-12, mask_index_type?: int> (input_ids: int32,"
              " segment_ids?: int32, word_embedding: T, position_embedding: T,"
              " segment_embedding?: T, gamma: T, beta: T, mask?: int32, position_ids?: int32)"
              " -> (output: T, mask_index?: int32, embedding_sum?: T)" T_FLOAT),
    MICROSOFT(
        "QEmbedLayerNormalization", quantised_embed_layer_norm,
        "<epsilon: float = 1e-12> (input_ids: int32, segment_ids?: int32, words: T,"
        " positions: T, segments?: T, gamma: T, beta: T, mask?: int32, word_scale: float,"
        " position_scale: float, segment_scale?: float, gamma_scale: float, beta_scale: float,"
        " word_zero_point: T, position_zero_point: T, segment_zero_point?: T,"
        " gamma_zero_point: T, beta_zero_point: T)"
        " -> (output: float, mask_index?: int32)" T_CODES),
    MICROSOFT("SkipLayerNormalization", skip_layer_norm,
              "<epsilon: float = 1e-12>"
              " (input: T, skip: T, gamma: T, beta?: T, bias?: T)" SKIP_RESULTS T_FLOAT),
    MICROSOFT("SkipSimplifiedLayerNormalization", skip_simplified_layer_norm,
              "<epsilon: float = 1e-12>"
              " (input: T, skip: T, gamma: T, bias?: T)" SKIP_RESULTS T_FLOAT),
    {.schema = &early_layer_norm_schema, .since = 1, .define = layer_norm},
    {.schema = &simplified_layer_norm_schema, .since = 1, .define = simplified_layer_norm},

    MICROSOFT("Gelu", gelu, "(X: T) -> (Y: T)" T_REAL),
    MICROSOFT("BiasGelu", gelu, "(A: T, B: T) -> (C: T)" T_REAL),
    MICROSOFT("FastGelu", fast_gelu, "(X: T, bias?: T) -> (Y: T)" T_REAL),
    MICROSOFT("QuickGelu", quick_gelu, "<alpha: float = 1.702> (X: T) -> (Y: T)" T_REAL),
    MICROSOFT("FusedConv", fused_conv,
              "<" FILTERS ", activation?: string, activation_params?: floats>"
              " (X: T, W: T, B?: T, Z?: T) -> (Y: T)" T_REAL),
    MICROSOFT("FusedGemm", fused_gemm,
              "<" PRODUCT ", beta: float = 1.0, activation?: string, activation_alpha?: float,"
              " activation_beta?: float, activation_gamma?: float>"
              " (A: T, B: T, C?: T) -> (Y: T)" T_REAL),
    MICROSOFT("FusedMatMul", fused_matmul,
              "<" PRODUCT ", transBatchA: int = 0, transBatchB: int = 0>"
              " (A: T, B: T) -> (Y: T)" T_REAL),
    MICROSOFT("TransposeMatMul", fused_matmul, "<" PRODUCT "> (A: T, B: T) -> (Y: T)" T_REAL),

    MICROSOFT("MatMulBnb4", matmul_bnb4,
              "<K: int, N: int, block_size: int, quant_type: int, training_mode?: int,"
              " transB: int = 1> (A: T, B: uint8, absmax: T) -> (Y: T)" T_FLOAT),
    MICROSOFT("MatMulNBits", matmul_n_bits,
              "<K: int, N: int, bits: int = 4, block_size: int, accuracy_level?: int,"
              " weight_prepacked?: int> (A: T, B: uint8, scales: T, zero_points?: uint8 | " FLOATS
              ", g_idx?: int32, bias?: T) -> (Y: T)" T_FLOAT),
    MICROSOFT("GatherBlockQuantized", gather_block_quantised,
              "<bits: int = 4, block_size: int = 128, gather_axis: int = 0, quantize_axis: int = 1>"
              " (data: Q, indices: int32 | int64, scales: T, zero_points?: Q)"
              " -> (output: T)" T_FLOAT ", Q: int4 | uint4 | uint8 | " NARROW_FLOATS),
    MICROSOFT("MatMulIntegerToFloat", matmul_integer_to_float,
              "(A: QA, B: QB, a_scale: T, b_scale: T, a_zero_point?: QA, b_zero_point?: QB,"
              " bias?: T) -> (Y: T)" T_FLOAT ", QA: " CODES ", QB: " CODES),
    MICROSOFT("DynamicQuantizeMatMul", dynamic_quantise_matmul,
              "(A: float, B: T, b_scale: float, b_zero_point?: T, bias?: float)"
              " -> (Y: float)" T_CODES),
    MICROSOFT("QGemm", quantised_gemm,
              "<" PRODUCT "> (A: T, a_scale: float, a_zero_point: T, B: W, b_scale: float,"
              " b_zero_point: W, C?: int32, y_scale?: float, y_zero_point?: " CODES ")"
              " -> (Y: float | " CODES ")" T_CODES ", W: " CODES),
    MICROSOFT("DynamicQuantizeLSTM", dynamic_quantise_lstm,
              "<activations?: strings, activation_alpha?: floats, activation_beta?: floats,"
              " clip?: float, direction: string = \"forward\", hidden_size: int,"
              " input_forget: int = 0> (X: float, W: T, R: T, B?: float, sequence_lens?: int32,"
              " initial_h?: float, initial_c?: float, P?: float, W_scale: float, W_zero_point: T,"
              " R_scale: float, R_zero_point: T) -> (Y?: float, Y_h?: float, Y_c?: float)" T_CODES),

    MICROSOFT("QuantizeLinear", quantise,
              "<axis: int = 1> (x: T, y_scale: T, y_zero_point?: Q) -> (y: Q)" T_FLOAT
              ", Q: " WIDE_CODES),
    MICROSOFT("DequantizeLinear", dequantise,
              "<axis: int = 1> (x: Q, x_scale: T, x_zero_point?: Q) -> (y: T)" T_FLOAT
              ", Q: int32 | " WIDE_CODES),
    MICROSOFT("QLinearAdd", qlinear_add, "(" CODED("A") CODED("B") TO_CODES),
    MICROSOFT("QLinearMul", qlinear_mul, "(" CODED("A") CODED("B") TO_CODES),
    MICROSOFT("QLinearSigmoid", qlinear_sigmoid, "(" CODED("X") TO_CODES),
    MICROSOFT("QLinearLeakyRelu", qlinear_leaky_relu,
              "<alpha: float = 0.01> (" CODED("X") TO_CODES),
    MICROSOFT("QLinearSoftmax", qlinear_softmax, "<axis?: int, opset: int> (" CODED("X") TO_CODES),
    MICROSOFT("QLinearReduceMean", qlinear_reduce_mean,
              "<axes: ints, keepdims: int> (" CODED("X") TO_CODES),
    MICROSOFT("QLinearAveragePool", qlinear_average_pool,
              "<" POOL ", count_include_pad: int = 0, channels_last: int = 0> (" CODED("X")
                  TO_CODES),
    MICROSOFT("QLinearGlobalAveragePool", qlinear_global_average_pool,
              "<channels_last: int = 0> (" CODED("X") TO_CODES),
    MICROSOFT("QLinearWhere", qlinear_where, "(condition: bool, " CODED("A") CODED("B") TO_CODES),
    MICROSOFT("QLinearConcat", qlinear_concat,
              "<axis: int> (Y_scale: float, Y_zero_point: T, inputs...: ~V) -> (Y: T)" T_CODES
              ", V: float | " CODES),
    MICROSOFT("QLinearConv", qlinear_conv,
              "<" FILTERS ", channels_last: int = 0> (x: T, x_scale: float, x_zero_point: T, w: W,"
              " w_scale: float, w_zero_point: W, y_scale: float, y_zero_point: Y, B?: int32)"
              " -> (y: Y)" T_CODES ", W: " CODES ", Y: " CODES),
    MICROSOFT("NhwcMaxPool", nhwc_max_pool,
              "<" POOL ", dilations?: ints> (x: T) -> (y: T)" T_CODES),

    MICROSOFT("ConvTransposeWithDynamicPads", conv_transpose_with_dynamic_pads,
              "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1,"
              " kernel_shape?: ints, output_padding?: ints, strides?: ints>"
              " (X: T, W: T, Pads?: int64, B?: T) -> (Y: T)" T_REAL),
    MICROSOFT("ExpandDims", expand_dims, "(X: any, axis: int32) -> (Y: any)"),
    MICROSOFT("GatherND", gather_nd, "(data: any, indices: int32 | int64) -> (output: any)"),
    MICROSOFT("GridSample", grid_sample,
              "<align_corners: int = 0, mode: string = \"bilinear\","
              " padding_mode: string = \"zeros\"> (X: T, Grid: T) -> (Y: T)" T_REAL),
    MICROSOFT("MatMulInteger16", matmul_integer16,
              "(A: int16 | uint16, B: int16 | uint16) -> (Y: int32 | uint32)"),
    MICROSOFT(
        "Pad", pad,
        "<mode: string = \"constant\"> (data: T, pads: int64, value?: T) -> (output: T)" T_REAL),
    MICROSOFT("Range", range,
              "(start: T, limit: T, delta?: T) -> (Y: T)"
              " where T: float | double | int16 | int32 | int64"),
    MICROSOFT("Trilu", trilu, "<upper: int = 1> (X: any, k?: int64) -> (Y: any)"),
    MICROSOFT("Unique", unique, "(x: any) -> (y: any, idx?: int64, counts?: int64)"),

    MICROSOFT("CDist", cdist, "<metric?: string> (A: T, B: T) -> (C: T) where T: float | double"),
    MICROSOFT("CropAndResize", crop_and_resize,
              "<extrapolation_value: float = 0.0, mode?: string>"
              " (X: T, rois: T, batch_indices: int32, crop_size: int32) -> (Y: T)" T_REAL),
    MICROSOFT("NGramRepeatBlock", ngram_repeat_block,
              "<ngram_size: int> (input_ids: int64, scores: float) -> (scores_out: float)"),
    MICROSOFT("UnfoldTensor", unfold_tensor,
              "<dim: int = -1, size: int, step: int = 1> (input: T) -> (output: T)"
              " where T: " FLOATS " | double | bool | string | int8 | int16 | int32 | int64"
              " | uint8 | uint16 | uint32 | uint64"))
