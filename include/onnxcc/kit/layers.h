/* Layers: the few nodes that all heavy operators are lowered to, whatever form the model gave them.
 * Each has a description in place of attributes, and a portable formula. A target gives it a kernel
 * with a fusion in OCC_KERNELS. */
#ifndef ONNXCC_KIT_LAYERS_H
#define ONNXCC_KIT_LAYERS_H

#include <onnxcc/kit/window.h>

#define CONV_LAYER "onnxcc::Conv"
#define PRODUCT_LAYER "onnxcc::Product"
#define ATTENTION_LAYER "onnxcc::Attention"
#define POOL_LAYER "onnxcc::Pool"
#define CODE_SUM_LAYER "onnxcc::CodeSum"

/* A layer of floats gives clamp(real, low, high). One of codes, which have 8 or 16 bits, gives
 * clamp(round(real) + zero, low, high), which a kernel may miss by one, or else its int32 sums. */
typedef struct {
    occ_type type;
    double low, high; /* infinite for no bound */
    int64_t zero;
} layer_result;

/* How constant float weights are kept, where that is in fewer bits. */
typedef struct {
    occ_value *stored; /* float16, bfloat16 or integers, shaped like the weights; or NULL */
    /* For integers, in a matrix: weight = (stored - zero) * scale. These are [blocks, columns], of
     * floats and of int32s, and each serves `block` rows. */
    occ_value *scales, *zeros;
    int64_t block;
    /* NULL, or the same unsigned integers as uint8[columns, bytes], packed from the lowest bits up
     * and padded to whole blocks. Kernels repack that much faster. */
    occ_value *bytes;
    bool may_round_activations; /* to 8 bits, with a scale for each block */
} narrow_weights;

/* real = (sum((x - x_zero) * (w - w_zero)) + bias) * factors. For floats, only the bias of those
 * four may be set. For codes, `w` is int8, `bias` is int32, and all but `x` and the zeros are
 * constants. The result's codes are as wide as those of `x`, and the sums fit 32 bits. Wide codes
 * come only to targets that are not large. */
typedef struct {
    occ_value *x, *w;
    occ_value *bias;    /* [filters], or NULL */
    occ_expr *x_zero;   /* an int32 */
    occ_value *w_zero;  /* int8[filters], or NULL */
    occ_value *factors; /* float[filters], each above 0 and below 256; NULL for int32 sums */
    narrow_weights narrow;
    layer_result result;
    /* NULL, unless other products of codes have the same `w`. Then float[filters], in proportion to
     * the factors and the same in all of them, so that a target can store its packing once. */
    occ_value *shared_scales;
} weighted_sum;

/* `x` is [batch, channels, ...] and `w` is [filters, channels / groups, ...]. If it is transposed,
 * `w` is [channels, filters / groups, ...], and the window is a transposed one. */
typedef struct {
    weighted_sum sum;
    window shape;
    int64_t groups;
    bool is_transposed;
    /* 0, or an axis of `x` that --stream may shorten. The window then follows that length. */
    int time_axis;
} conv_layer;

/* `x` times `w`, as MatMul has it. The filters are the columns of `w`. */
typedef struct {
    weighted_sum sum;
} product_layer;

/* softmax(cap * tanh(scale * q keys / cap) + mask) v, over the last two axes. Those before them
 * broadcast, and the third from last is the head. */
typedef struct {
    occ_value *q, *keys, *v; /* [queries, depth], [depth, keys] and [keys, value depth] */
    occ_value *hiding;       /* NULL, or negative where it takes the place of a score, and else 0 */
    occ_value *mask;         /* or NULL */
    /* NULL, or int32[..., 1, queries, 2]: the first key that a query sees, and the end of those.
     * The others have no weight, even if there are none. */
    occ_value *spans;
    bool drops_nan; /* a weight that is NaN counts as 0 */
    occ_expr *scale;
    double cap;                            /* 0 for none */
    occ_expr *key_sharers, *value_sharers; /* neighbouring heads that one head of those serves */
    occ_type softmax_type;
} attention_layer;

/* The largest of each window of x[batch, channels, ...], or its mean. For a mean of codes,
 * real = mean(x - x_zero) * factor, where the factor is above 0 and below 4096. */
typedef struct {
    occ_value *x;
    window shape;
    bool is_mean, counts_pads;
    int64_t x_zero;
    double factor;
    layer_result result;
    int time_axis; /* as for a convolution */
} pool_layer;

/* real = (a - a_zero) * a_factor + (b - b_zero) * b_factor, for codes, with broadcasting. The
 * factors may be negative, and their magnitudes add up to less than 2048. */
typedef struct {
    occ_value *a, *b;
    int64_t a_zero, b_zero;
    double a_factor, b_factor;
    layer_result result;
} code_sum_layer;

/* Each builds a layer within `node`, and gives its result. */
occ_value *build_conv(occ_node *node, const conv_layer *layer);
occ_value *build_product(occ_node *node, const product_layer *layer);
occ_value *build_attention(occ_node *node, const attention_layer *layer);
occ_value *build_pool(occ_node *node, const pool_layer *layer);
occ_value *build_code_sum(occ_node *node, const code_sum_layer *layer);

/* Each describes a node that is such a layer. */
conv_layer conv_layer_of(const occ_node *node);
product_layer product_layer_of(const occ_node *node);
attention_layer attention_layer_of(const occ_node *node);
pool_layer pool_layer_of(const occ_node *node);
code_sum_layer code_sum_layer_of(const occ_node *node);

layer_result unclamped(occ_type type);
static inline bool is_of_codes(const weighted_sum *sum) {
    return sum->x_zero != NULL;
}

/* The scores on their way, as formulas: scaled, capped, masked, and then as weights. */
enum { RAW_SCORES, CAPPED_SCORES, MASKED_SCORES, ATTENTION_WEIGHTS, ATTENTION_STAGES };
void attention_stages(occ_node *node, const attention_layer *layer,
                      occ_value *stages[ATTENTION_STAGES]);
/* The spans for `at`, an index over [..., 1, queries], whose query sees keys from `first` to `end`.
 */
occ_value *key_spans(occ_node *node, occ_index at, occ_expr *first, occ_expr *end);
/* Whether the score at `at` lies in its span. */
occ_expr *is_in_span(occ_node *node, occ_value *spans, occ_index at);
/* `x` with each head as often as it has sharers. */
occ_value *shared_heads(occ_node *node, occ_value *x, occ_expr *sharers);

#endif
