/* MoE and QMoE: each token passes through the few two-layer networks that its router picks. */
#include <math.h>

#include "codes.h"
#include "operators.h"

enum { INPUT, ROUTER };
enum { UP, DOWN, SECOND_UP, LAYERS }; /* fc1, fc2 and fc3 */

/* The weights are [experts, rows, depth]: floats, or else codes of `bits` bits. */
typedef struct {
    const char *name;
    occ_value *weights, *bias, *scales, *zero_points;
    int bits;
} layer;

/* Both are [tokens, k]. */
typedef struct {
    occ_value *experts, *shares;
    occ_expr *expert_count;
} routes;

/* Older exporters name the last two axes in the other order, but store the same elements. */
static occ_value *shaped(occ_node *node, const layer *fc, const char *part, occ_value *x,
                         occ_shape shape) {
    if (!x)
        return NULL;
    occ_require(node, occ_equal(occ_count(x), occ_product(node, shape)),
                "%s's %s must have the shape %s, but is %s", fc->name, part,
                occ_show_shape(node, shape), occ_describe(x));
    return occ_reshaped(node, x, shape);
}

/* There is a scale for each row, or for each block of a row. `at` is within `shape`. */
static occ_expr *weight_at(occ_node *node, const layer *fc, occ_shape shape, occ_index at) {
    if (!fc->bits)
        return occ_cast(occ_load(shaped(node, fc, "weights", fc->weights, shape), at), OCC_FLOAT);
    occ_value *bytes = shaped(node, fc, "weights", fc->weights,
                              occ_with(shape, 2, bytes_for(node, shape.at[2], fc->bits)));
    if (!fc->scales)
        occ_refuse(node, "%s_scales is missing", fc->name);
    occ_shape blocks = occ_part(shape, 0, 2);
    occ_index shared = occ_part(at, 0, 2);
    if (occ_rank(fc->scales) == 3) {
        occ_expr *block =
            occ_attr_int_or(node, "block_size", 0) > 0
                ? size_attribute(node, "block_size", 1)
                : occ_max(occ_div(shape.at[2], occ_dim(fc->scales, 2)), occ_size(node, 1));
        occ_append(&blocks, occ_ceil_div(shape.at[2], block));
        occ_append(&shared, occ_div(at.at[2], block));
    }
    occ_value *zeros =
        shaped(node, fc, "zero points", fc->zero_points,
               occ_with(blocks, -1, bytes_for(node, blocks.at[blocks.rank - 1], fc->bits)));
    return decoded(code_at(node, bytes, fc->bits, at),
                   zeros ? code_at(node, zeros, fc->bits, shared) : middle_code(node, fc->bits),
                   occ_load(shaped(node, fc, "scales", fc->scales, blocks), shared));
}

/* From [tokens, k or 1, depth] to [tokens, k, rows]. Only the chosen experts' weights are read. */
static occ_value *through_layer(occ_node *node, const layer *fc, const routes *chosen, occ_value *x,
                                occ_expr *rows) {
    occ_shape shape = OCC_AXES(chosen->expert_count, rows, occ_dim(x, 2));
    occ_index at = occ_index_over(node, occ_join(occ_shape_of(chosen->experts), OCC_AXES(rows)));
    occ_index over = occ_index_over(node, OCC_AXES(shape.at[2]));
    occ_expr *expert = occ_cast(occ_load(chosen->experts, occ_part(at, 0, 2)), OCC_SIZE);
    occ_expr *weight = weight_at(node, fc, shape, OCC_AXES(expert, at.at[2], over.at[0]));
    occ_expr *y =
        occ_sum(over, occ_mul(occ_load_broadcast(x, occ_with(at, 2, over.at[0])), weight));
    occ_value *bias = shaped(node, fc, "bias", fc->bias, occ_part(shape, 0, 2));
    return occ_formula(node, at, bias ? occ_add(y, occ_load(bias, OCC_AXES(expert, at.at[2]))) : y);
}

/* Of equal scores the last wins, as in ONNX Runtime, so TopK sees them backwards. */
static occ_value *best_experts(occ_node *node, occ_value *scores) {
    occ_expr *last = occ_plus(occ_dim(scores, 1), -1);
    occ_index at = occ_index_over(node, occ_shape_of(scores));
    occ_value *backwards =
        occ_formula(node, at, occ_load(scores, occ_with(at, 1, occ_sub(last, at.at[1]))));
    occ_value *k = occ_vector(node, OCC_INT64, OCC_LIST(occ_expr *, size_attribute(node, "k", 1)));
    occ_value *places =
        occ_output(occ_build_node(node, "TopK", 11, 2, OCC_LIST(occ_value *, backwards, k)), 1);
    at = occ_index_over(node, occ_shape_of(places));
    return occ_formula(node, at, occ_sub(occ_cast(last, OCC_INT64), occ_load(places, at)));
}

static occ_value *of_chosen(occ_node *node, occ_value *x, occ_value *experts) {
    return occ_build(node, "GatherElements<axis = 1>", 13, x, experts);
}

static occ_value *adding_to_one(occ_node *node, occ_value *shares) {
    occ_index at = occ_index_over(node, occ_shape_of(shares));
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(shares, 1)));
    occ_expr *sum = occ_sum(over, occ_load(shares, occ_with(at, 1, over.at[0])));
    return occ_formula(node, at,
                       occ_select(occ_equals(sum, 0), sum, occ_div(occ_load(shares, at), sum)));
}

/* The shares are `given`, or else a softmax over all the experts or over the chosen ones. */
static routes route(occ_node *node, occ_value *given, bool always_normalises) {
    expect_setting(node, "use_sparse_mixer", 0);
    occ_value *scores = wide_input(node, ROUTER);
    check_rank(node, "router_probs", scores, 2);
    check_shape(node, "router_weights", given, occ_shape_of(scores));
    routes chosen = {.experts = best_experts(node, scores), .expert_count = occ_dim(scores, 1)};
    bool normalises = occ_attr_int(node, "normalize_routing_weights") == 1;
    if (given) {
        chosen.shares = of_chosen(node, given, chosen.experts);
        chosen.shares = normalises ? adding_to_one(node, chosen.shares) : chosen.shares;
    } else if (normalises || always_normalises) {
        chosen.shares = occ_build(node, "Softmax", 13, of_chosen(node, scores, chosen.experts));
    } else {
        chosen.shares = of_chosen(node, occ_build(node, "Softmax", 13, scores), chosen.experts);
    }
    return chosen;
}

static occ_value *swiglu(occ_node *node, occ_value *gate, occ_value *linear) {
    expect_setting(node, "swiglu_limit_after_activation", 0);
    double limit = occ_attr_float_or(node, "swiglu_limit", INFINITY);
    if (limit < INFINITY) {
        occ_value *high = number_like(node, gate, limit);
        gate = occ_build(node, "Min", 13, gate, high);
        linear = occ_build(node, "Clip", 13, linear, number_like(node, gate, -limit), high);
    }
    gate = swish(node, gate, occ_attr_float(node, "activation_alpha"));
    linear = plus(node, linear, number_like(node, linear, occ_attr_float(node, "activation_beta")));
    return occ_build(node, "Mul", 14, gate, linear);
}

/* One layer gives both halves: in pairs, or one after the other. */
static occ_value *fused_swiglu(occ_node *node, occ_value *both, occ_expr *width) {
    int64_t fusion = occ_attr_int(node, "swiglu_fusion");
    if (fusion != 1 && fusion != 2)
        occ_refuse(node, "without fc3, swiglu needs a swiglu_fusion of 1 or 2");
    occ_expr *two = occ_size(node, 2);
    occ_shape split = fusion == 1 ? OCC_AXES(width, two) : OCC_AXES(two, width);
    both = occ_reshaped(node, both, occ_join(occ_part(occ_shape_of(both), 0, 2), split));
    int axis = fusion == 1 ? 3 : 2;
    return swiglu(node, layer_of(node, both, axis, 0), layer_of(node, both, axis, 1));
}

static occ_value *hidden_layer(occ_node *node, const layer fc[LAYERS], const routes *chosen,
                               occ_value *x, occ_expr *width) {
    enum { RELU, GELU, SILU, IDENTITY, SWIGLU };
    int kind = occ_attr_choice(node, "activation_type", "relu|gelu|silu|identity|swiglu");
    if (kind == SWIGLU && !fc[SECOND_UP].weights)
        return fused_swiglu(node, through_layer(node, &fc[UP], chosen, x, occ_times(width, 2)),
                            width);
    occ_value *y = through_layer(node, &fc[UP], chosen, x, width);
    occ_value *linear =
        fc[SECOND_UP].weights ? through_layer(node, &fc[SECOND_UP], chosen, x, width) : NULL;
    if (kind == SWIGLU)
        return swiglu(node, y, linear);
    if (kind == SILU)
        y = swish(node, y, 1);
    else if (kind != IDENTITY)
        y = occ_build(node, kind == RELU ? "Relu" : "Gelu<approximate = \"tanh\">", 20, y);
    return linear ? occ_build(node, "Mul", 14, y, linear) : y;
}

static void mix(occ_node *node, const layer fc[LAYERS], routes chosen) {
    occ_value *input = wide_input(node, INPUT);
    if (occ_rank(input) != 2)
        check_rank(node, "unless it has rank 2, input", input, 3);
    occ_expr *depth = occ_dim(input, -1), *tokens = occ_dim(chosen.experts, 0);
    occ_require(node, occ_equal(occ_count(input), occ_mul(tokens, depth)),
                "router_probs has %s rows, but needs one for each token of %s", occ_show(tokens),
                occ_describe(input));
    occ_value *x = occ_reshaped(node, input, OCC_AXES(tokens, occ_size(node, 1), depth));
    occ_expr *weights =
        occ_times(occ_count(fc[DOWN].weights), fc[DOWN].bits ? 8 / fc[DOWN].bits : 1);
    x = hidden_layer(node, fc, &chosen, x, occ_div(weights, occ_mul(chosen.expert_count, depth)));
    x = through_layer(node, &fc[DOWN], &chosen, x, depth);

    occ_index at = occ_index_over(node, OCC_AXES(tokens, depth));
    occ_index over = occ_index_over(node, OCC_AXES(occ_dim(x, 1)));
    occ_expr *each = occ_mul(occ_load(chosen.shares, OCC_AXES(at.at[0], over.at[0])),
                             occ_load(x, OCC_AXES(at.at[0], over.at[0], at.at[1])));
    occ_value *y =
        occ_reshaped(node, occ_formula(node, at, occ_sum(over, each)), occ_shape_of(input));
    set_result(node, 0, y, occ_type_of(occ_input(node, INPUT)));
}

static const char *const layer_names[] = {"fc1", "fc2", "fc3"};

void mixture_of_experts(occ_node *node) {
    layer fc[LAYERS];
    for (int i = 0; i < LAYERS; i++)
        fc[i] = (layer){.name = layer_names[i],
                        .weights = occ_input(node, 2 + 2 * i),
                        .bias = wide_input(node, 3 + 2 * i)};
    mix(node, fc, route(node, NULL, false));
}

void quantised_mixture_of_experts(occ_node *node) {
    enum { FIRST_ZERO_POINTS = 11, ROUTER_WEIGHTS = 14 };
    occ_attr_choice(node, "quant_type", "int");
    if (occ_attr_int(node, "weights_prepacked") > 0)
        occ_decline(node, "prepacked weights are not supported; export with weights_prepacked = 0");
    layer fc[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        const char *own_bits = occ_format(node, "%s_expert_weight_bits", layer_names[i]);
        fc[i] = (layer){
            .name = layer_names[i],
            .weights = occ_input(node, 2 + 3 * i),
            .scales = occ_input(node, 3 + 3 * i),
            .bias = wide_input(node, 4 + 3 * i),
            .zero_points = occ_input(node, FIRST_ZERO_POINTS + i),
            .bits = bits_in(node, occ_has_attr(node, own_bits) ? own_bits : "expert_weight_bits")};
    }
    mix(node, fc, route(node, wide_input(node, ROUTER_WEIGHTS), true));
}
