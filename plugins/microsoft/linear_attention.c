/* The layers of recurrent language models, such as Mamba and gated DeltaNet. */
#include <inttypes.h>

#include "operators.h"

/* From [batch, length, channels...] to [batch, channels, length]. NULL stays NULL. */
static occ_value *channels_first(occ_node *node, const char *name, occ_value *x) {
    if (!x)
        return NULL;
    if (occ_rank(x) < 3)
        occ_refuse(node, "%s must have at least rank 3, but is %s", name, occ_describe(x));
    occ_expr *channels = occ_product(node, occ_part(occ_shape_of(x), 2, occ_rank(x)));
    x = occ_reshaped(node, x, OCC_AXES(occ_dim(x, 0), occ_dim(x, 1), channels));
    return occ_transposed(node, x, (const int[]){0, 2, 1});
}

void causal_conv_with_state(occ_node *node) {
    static const char *const for_cuda[] = {"state_window",   "state_update_capacity",
                                           "state_length",   "input_channel_offset",
                                           "input_channels", NULL};
    for (const char *const *name = for_cuda; *name; name++)
        expect_setting(node, *name, 0);
    expect_setting(node, "state_channels_last", -1);
    expect_setting(node, "ndim", 1);
    occ_value *x = occ_input(node, 0), *past = occ_input(node, 3);
    occ_shape shape = occ_shape_of(x);
    bool has_channels_last = occ_attr_int(node, "channels_last");
    if (has_channels_last)
        x = channels_first(node, "input", x), past = channels_first(node, "past_state", past);
    const char *op =
        occ_format(node, "CausalConvWithState<activation = \"%s\", dilation = %" PRId64 ">",
                   occ_attr_choice(node, "activation", "none|silu|swish") ? "silu" : "none",
                   occ_attr_int(node, "dilation"));
    occ_node *made = occ_build_node(
        node, op, 29, 2, OCC_LIST(occ_value *, x, occ_input(node, 1), occ_input(node, 2), past));
    for (int i = 0; i < 2; i++) {
        occ_value *y = occ_output(made, i);
        if (has_channels_last)
            y = occ_reshaped(node, occ_transposed(node, y, (const int[]){0, 2, 1}),
                             occ_with(shape, 1, occ_dim(y, 2)));
        occ_set_output(node, i, y);
    }
}

/* [batch, length, heads * depth], with each head repeated until there are `count` of them. */
static occ_value *with_heads(occ_node *node, const char *name, occ_value *x, occ_expr *depth,
                             occ_expr *count) {
    check_rank(node, name, x, 3);
    occ_expr *width = occ_mul(count, depth), *copies = occ_div(width, occ_dim(x, 2));
    occ_require(node,
                occ_and(occ_equal(occ_mul(copies, occ_dim(x, 2)), width),
                        occ_equals(occ_mod(occ_dim(x, 2), depth), 0)),
                "%s %s cannot serve %s heads of %s elements", name, occ_describe(x),
                occ_show(count), occ_show(depth));
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), 2, width));
    occ_expr *head = occ_div(at.at[2], occ_mul(depth, copies));
    occ_expr *column = occ_add(occ_mul(head, depth), occ_mod(at.at[2], depth));
    return occ_formula(node, at, occ_load(x, occ_with(at, 2, column)));
}

enum { QUERY, KEY, VALUE, STATE, DECAY, BETA, OPERANDS };

/* The standard operator, once queries and keys have at least as many heads as the values. */
static occ_node *recur(occ_node *node, occ_value *in[OPERANDS], int64_t query_heads,
                       int64_t value_heads) {
    occ_attr_choice(node, "update_rule", "linear|gated|delta|gated_delta");
    check_rank(node, "query", in[QUERY], 3);
    occ_expr *depth = occ_div(occ_dim(in[QUERY], 2), occ_size(node, query_heads));
    query_heads = query_heads > value_heads ? query_heads : value_heads;
    in[QUERY] = with_heads(node, "query", in[QUERY], depth, occ_size(node, query_heads));
    in[KEY] = with_heads(node, "key", in[KEY], depth, occ_size(node, value_heads));
    const char *op = occ_format(node,
                                "LinearAttention<q_num_heads = %" PRId64 ", kv_num_heads = %" PRId64
                                ", scale = %.9g, update_rule = \"%s\">",
                                query_heads, value_heads, occ_attr_float(node, "scale"),
                                occ_attr_string(node, "update_rule"));
    return occ_build_node(node, op, 27, 2, OPERANDS, in);
}

static int64_t fixed_heads(occ_node *node, occ_expr *heads) {
    int64_t count;
    if (!occ_known_int(heads, &count) || count < 1)
        occ_decline(node, "the number of heads is %s, but must be fixed and positive",
                    occ_show(heads));
    return count;
}

/* Drops a gate that the update rule does not use. */
static void drop_unused_gates(occ_node *node, occ_value *in[OPERANDS]) {
    enum { GATED = 1, DELTA = 2 };
    int rule = occ_attr_choice(node, "update_rule", "linear|gated|delta|gated_delta");
    in[DECAY] = rule & GATED ? in[DECAY] : NULL;
    in[BETA] = rule & DELTA ? in[BETA] : NULL;
}

void linear_attention(occ_node *node) {
    expect_setting(node, "state_window", 0);
    occ_value *in[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        in[i] = occ_input(node, i);
    drop_unused_gates(node, in);
    occ_node *made = recur(node, in, fixed_heads(node, size_attribute(node, "q_num_heads", 1)),
                           fixed_heads(node, size_attribute(node, "kv_num_heads", 1)));
    occ_set_output(node, 0, occ_output(made, 0));
    occ_set_output(node, 1, occ_output(made, 1));
}

void linear_attention_gate(occ_node *node) {
    occ_value *a = wide_input(node, 0), *b = wide_input(node, 3);
    occ_type type = occ_type_of(occ_input(node, 0));
    occ_value *rate = occ_build(node, "Softplus", 22, plus(node, a, occ_input(node, 1)));
    occ_require_broadcast(node, occ_input(node, 2), occ_shape_of(a));
    set_result(node, 0, occ_build(node, "Mul", 14, rate, occ_input(node, 2)), type);
    if (occ_wants_output(node, 1) && !b)
        occ_refuse(node, "the output beta needs the input b");
    if (b)
        set_result(node, 1, occ_build(node, "Sigmoid", 13, b), type);
}

/* GatedDeltaNet -------------------------------------------------------------------------------- */

enum { OFFSETS = 3, RAW_DECAY, RAW_BETA, FIRST_STATE, LOG_RATE, DECAY_BIAS, CAPTURES };

/* The tokens take `axes` axes. Gives [batch, length, all the rest]. NULL stays NULL. */
static occ_value *by_tokens(occ_node *node, occ_value *x, int axes, occ_shape tokens) {
    if (!x)
        return NULL;
    if (occ_rank(x) <= axes)
        occ_refuse(node, "%s has no axis after those of the tokens", occ_describe(x));
    occ_expr *width = occ_product(node, occ_part(occ_shape_of(x), axes, occ_rank(x)));
    return occ_reshaped(node, x, occ_join(tokens, OCC_AXES(width)));
}

static occ_value *unit_heads(occ_node *node, occ_value *x, occ_expr *depth) {
    occ_index at = occ_index_over(node, occ_shape_of(x)),
              over = occ_index_over(node, OCC_AXES(depth));
    occ_expr *start = occ_mul(occ_div(at.at[2], depth), depth);
    occ_expr *each = occ_load(x, occ_with(at, 2, occ_add(start, over.at[0])));
    occ_expr *squares = occ_add(occ_sum(over, occ_mul(each, each)), occ_like(each, 1e-12));
    return occ_formula(node, at, occ_div(occ_load(x, at), occ_sqrt(squares)));
}

/* A parameter for each head or for each column, lined up with the columns of `x`. */
static occ_value *by_columns(occ_node *node, const char *name, int position, const occ_value *x) {
    if (!occ_input(node, position))
        occ_refuse(node, "gate_activation needs %s", name);
    occ_value *given = flattened(node, occ_input(node, position));
    occ_expr *each = occ_div(occ_dim(x, 2), occ_count(given));
    occ_require(node, occ_equal(occ_mul(each, occ_count(given)), occ_dim(x, 2)),
                "%s %s does not suit the decay's %s columns", name, occ_describe(given),
                occ_show(occ_dim(x, 2)));
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(x, 2)));
    return occ_formula(node, at, occ_load(given, OCC_AXES(occ_div(at.at[0], each))));
}

static occ_value *activated_decay(occ_node *node, occ_value *x) {
    enum { NONE, SOFTPLUS, QWEN };
    int kind = occ_attr_choice(node, "gate_activation", "none|softplus|qwen|sigmoid|kda");
    if (kind == NONE || !x)
        return x;
    occ_value *rate = occ_build(node, "Exp", 13, by_columns(node, "a_log", LOG_RATE, x));
    x = plus(node, x, by_columns(node, "dt_bias", DECAY_BIAS, x));
    if (kind <= QWEN)
        return occ_build(node, "Mul", 14, occ_build(node, "Softplus", 22, x),
                         times(node, rate, -1));
    return times(node, occ_build(node, "Sigmoid", 13, occ_build(node, "Mul", 14, x, rate)),
                 occ_attr_float(node, "gate_lower_bound"));
}

/* The state is [batch, heads, value depth, key depth], the transpose of the standard one. */
void gated_delta_net(occ_node *node) {
    static const int flip[] = {0, 1, 3, 2};
    expect_omitted(node, OFFSETS, "cu_seqlens");
    expect_omitted(node, CAPTURES, "capture_count");
    expect_setting(node, "state_update_capacity", 0);
    occ_value *q = wide_input(node, QUERY), *v = wide_input(node, VALUE),
              *state = occ_input(node, FIRST_STATE);
    check_rank(node, "initial_state", state, 4);
    int axes = occ_rank(q) - (v ? 2 : 1);
    if (!v != !occ_input(node, KEY) || axes < 1 || axes > 2 || (!state && (!v || axes == 1)))
        occ_refuse(node, "it needs query, key and value of rank 4, or else initial_state with "
                         "those of rank 3 or with one packed query");
    check_rank(node, "like query, value", v, occ_rank(q));
    occ_shape given = occ_part(occ_shape_of(q), 0, axes), tokens = given;
    if (axes == 1)
        tokens = OCC_AXES(occ_dim(state, 0), occ_div(given.at[0], occ_dim(state, 0)));
    occ_shape head = v ? OCC_AXES(occ_dim(v, -2), occ_dim(v, -1), occ_dim(q, -1))
                       : occ_part(occ_shape_of(state), 1, 4);

    occ_value *in[OPERANDS] = {by_tokens(node, q, axes, tokens),
                               by_tokens(node, wide_input(node, KEY), axes, tokens),
                               by_tokens(node, v, axes, tokens),
                               state ? occ_transposed(node, state, flip) : NULL,
                               by_tokens(node, wide_input(node, RAW_DECAY), axes, tokens),
                               by_tokens(node, wide_input(node, RAW_BETA), axes, tokens)};
    if (!v) {
        occ_value *packed = in[QUERY];
        occ_expr *values = occ_mul(head.at[0], head.at[1]);
        occ_expr *keys = occ_div(occ_sub(occ_dim(packed, 2), values), occ_size(node, 2));
        occ_require(node,
                    occ_and(occ_less(occ_size(node, 0), keys),
                            occ_equal(occ_add(occ_times(keys, 2), values), occ_dim(packed, 2))),
                    "the packed query %s does not suit initial_state", occ_describe(q));
        for (int i = QUERY; i <= VALUE; i++)
            in[i] = slice_of(node, packed, 2, occ_times(keys, i), i == VALUE ? values : keys);
    }
    occ_expr *query_heads = occ_div(occ_dim(in[QUERY], 2), head.at[2]);
    expect_width(node, "by tokens, query", in[QUERY], occ_mul(query_heads, head.at[2]));
    check_shape(node, "like query, key", in[KEY], occ_shape_of(in[QUERY]));
    for (int i = QUERY; i <= KEY && occ_attr_int(node, "qk_l2_norm"); i++)
        in[i] = unit_heads(node, in[i], head.at[2]);
    drop_unused_gates(node, in);
    in[DECAY] = activated_decay(node, in[DECAY]);
    if (occ_attr_choice(node, "beta_activation", "none|sigmoid") && in[BETA])
        in[BETA] = occ_build(node, "Sigmoid", 13, in[BETA]);

    occ_node *made = recur(node, in, fixed_heads(node, query_heads), fixed_heads(node, head.at[0]));
    set_result(node, 0,
               occ_reshaped(node, occ_output(made, 0), occ_join(given, occ_part(head, 0, 2))),
               occ_type_of(occ_input(node, QUERY)));
    occ_set_output(node, 1, occ_transposed(node, occ_output(made, 1), flip));
    occ_set_output(
        node, 2,
        occ_fill(node, OCC_AXES(tokens.at[0], occ_size(node, 0)), occ_real(node, OCC_FLOAT, 0)));
}
