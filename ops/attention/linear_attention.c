#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

enum { QUERY, KEY, VALUE, PAST_STATE, DECAY, BETA };

/* Each is [batch, heads, tokens, width], and the last two may be NULL. */
typedef struct {
    occ_value *q, *k, *v, *decay, *beta;
    occ_expr *output_heads;
} sequence;

/* Element `i` of the head of `x` that is shared by head at[1] of `heads`. */
static occ_expr *entry(occ_value *x, occ_index at, occ_expr *heads, occ_expr *token, occ_expr *i) {
    return occ_load(x,
                    OCC_AXES(at.at[0], occ_div(at.at[1], occ_div(heads, occ_dim(x, 1))), token, i));
}

static occ_value *decayed(occ_node *node, const sequence *in, occ_value *state, occ_expr *token) {
    if (!in->decay)
        return state;
    occ_index at = occ_index_over(node, occ_shape_of(state));
    occ_expr *rate = occ_load_broadcast(in->decay, OCC_AXES(at.at[0], at.at[1], token, at.at[2]));
    return occ_formula(node, at, occ_mul(occ_exp(rate), occ_load(state, at)));
}

/* x^T * state, for the head and column in `at`. */
static occ_expr *recalled(occ_node *node, occ_value *x, occ_value *state, occ_index at,
                          occ_expr *heads, occ_expr *token) {
    occ_index row = occ_index_over(node, OCC_AXES(occ_dim(state, 2)));
    return occ_sum(row, occ_mul(entry(x, at, heads, token, row.at[0]),
                                entry(state, at, heads, row.at[0], at.at[2])));
}

static occ_value *correction(occ_node *node, const sequence *in, occ_value *state,
                             occ_expr *token) {
    occ_expr *heads = occ_dim(state, 1);
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(state, 0), heads, occ_dim(state, 3)));
    occ_expr *value = entry(in->v, at, heads, token, at.at[2]);
    if (in->beta)
        value = occ_mul(occ_load_broadcast(in->beta, OCC_AXES(at.at[0], token, at.at[1])),
                        occ_sub(value, recalled(node, in->k, state, at, heads, token)));
    return occ_formula(node, at, value);
}

static void take_token(occ_node *node, const occ_loop *loop, occ_expr *token,
                       occ_value *const carried[], occ_value *results[]) {
    const sequence *in = loop->state;
    occ_value *state = decayed(node, in, carried[0], token),
              *update = correction(node, in, state, token);
    occ_index at = occ_index_over(node, occ_shape_of(state));
    occ_expr *written = occ_mul(entry(in->k, at, occ_dim(state, 1), token, at.at[2]),
                                occ_load(update, OCC_AXES(at.at[0], at.at[1], at.at[3])));
    results[0] = state = occ_formula(node, at, occ_add(occ_load(state, at), written));

    at = occ_index_over(node, OCC_AXES(occ_dim(state, 0), in->output_heads, occ_dim(state, 3)));
    occ_expr *scale = attention_scale(node, in->q, occ_attr_float(node, "scale") != 0);
    results[1] = occ_formula(
        node, at, occ_mul(scale, recalled(node, in->q, state, at, in->output_heads, token)));
    if (loop->gathered_count > 1)
        results[2] = state;
}

static occ_value *by_heads(occ_node *node, int position, const char *name, const char *attribute) {
    occ_value *x = occ_input(node, position);
    check_rank(node, name, x, 3);
    if (!x)
        return NULL;
    check_shape(node, name, x, occ_with(occ_shape_of(occ_input(node, QUERY)), 2, occ_dim(x, 2)));
    occ_require(node, occ_less(occ_size(node, 0), occ_dim(x, 2)), "the heads of %s %s are empty",
                name, occ_describe(x));
    return split_heads(node, widened(node, x), attribute, size_attribute(node, attribute, 1));
}

static void check_update_rule(occ_node *node, const sequence *in) {
    enum { GATED = 1, DELTA = 2 };
    int rule = occ_attr_choice(node, "update_rule", "linear|gated|delta|gated_delta");
    if (!(rule & GATED) != !in->decay || !(rule & DELTA) != !in->beta)
        occ_refuse(node, "update_rule is %s, so decay must be %s and beta %s",
                   occ_attr_string(node, "update_rule"), rule & GATED ? "given" : "omitted",
                   rule & DELTA ? "given" : "omitted");
    if (in->decay)
        occ_require_broadcast(node, in->decay, occ_with(occ_shape_of(in->v), 3, occ_dim(in->k, 3)));
    check_rank(node, "beta", in->beta, 3);
    if (in->beta)
        occ_require_broadcast(node, in->beta,
                              OCC_AXES(occ_dim(in->v, 0), occ_dim(in->v, 2), occ_dim(in->v, 1)));
}

static sequence read_sequence(occ_node *node) {
    bool has_own_heads = occ_attr_int_or(node, "v_num_heads", 0) != 0;
    const char *value_heads = has_own_heads ? "v_num_heads" : "kv_num_heads";
    sequence in = {.q = by_heads(node, QUERY, "query", "q_num_heads")};
    in.k = by_heads(node, KEY, "key", "kv_num_heads");
    in.v = by_heads(node, VALUE, "value", value_heads);
    in.decay = by_heads(node, DECAY, "decay", value_heads);
    in.beta = working_input(node, BETA);
    in.output_heads = occ_dim(has_own_heads ? in.v : in.q, 1);
    check_shape(node, "to suit key, query by heads", in.q,
                has_own_heads ? occ_shape_of(in.k)
                              : occ_with(occ_shape_of(in.k), 1, in.output_heads));
    (void)exact_quotient(node, has_own_heads ? "v_num_heads" : "q_num_heads", in.output_heads,
                         "kv_num_heads", occ_dim(in.k, 1));
    check_update_rule(node, &in);
    return in;
}

static void linear_attention(occ_node *node) {
    sequence in = read_sequence(node);
    occ_value *past = occ_input(node, PAST_STATE);
    occ_shape shape = occ_with(occ_shape_of(in.v), 2, occ_dim(in.k, 3));
    check_shape(node, "past_state", past, shape);
    occ_value *values[3] = {past ? occ_reshaped(node, widened(node, past), shape)
                                 : occ_fill(node, shape, occ_real(node, OCC_FLOAT, 0))};
    occ_repeat(node, &(occ_loop){.turns = occ_dim(in.v, 2),
                                 .carried_count = 1,
                                 .gathered_count = 1 + occ_wants_output(node, 2),
                                 .values = values,
                                 .body = take_token,
                                 .state = &in});

    occ_type state_type = occ_type_of(past ? past : occ_input(node, QUERY));
    set_rounded_output(
        node, 0, joined_heads(node, occ_transposed(node, values[1], (const int[]){1, 2, 0, 3})));
    occ_set_output(node, 1, occ_converted(node, values[0], state_type));
    if (occ_wants_output(node, 2))
        occ_set_output(node, 2,
                       occ_converted(node,
                                     occ_transposed(node, values[2], (const int[]){1, 0, 2, 3, 4}),
                                     state_type));
}

OCC_PLUGIN({.schema = &onnx_LinearAttention, .since = 27, .define = linear_attention})
