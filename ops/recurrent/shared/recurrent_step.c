/* The parts of one time step. */
#include <math.h>
#include <strings.h>

#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/convert.h>

#include "recurrent.h"

enum {
    RELU,
    TANH,
    SIGMOID,
    AFFINE,
    LEAKY_RELU,
    THRESHOLDED_RELU,
    SCALED_TANH,
    HARD_SIGMOID,
    ELU,
    SOFTSIGN,
    SOFTPLUS,
    KINDS
};

/* The defaults of their parameters; NAN where there is no such parameter. */
static const struct {
    const char *name;
    double alpha, beta;
} kinds[KINDS] = {[RELU] = {"Relu", NAN, NAN},
                  [TANH] = {"Tanh", NAN, NAN},
                  [SIGMOID] = {"Sigmoid", NAN, NAN},
                  [AFFINE] = {"Affine", 1, 0},
                  [LEAKY_RELU] = {"LeakyRelu", 0.01, NAN},
                  [THRESHOLDED_RELU] = {"ThresholdedRelu", 1, NAN},
                  [SCALED_TANH] = {"ScaledTanh", 1, 1},
                  [HARD_SIGMOID] = {"HardSigmoid", 0.2, 0.5},
                  [ELU] = {"Elu", 1, NAN},
                  [SOFTSIGN] = {"Softsign", NAN, NAN},
                  [SOFTPLUS] = {"Softplus", NAN, NAN}};

static double next_parameter(occ_floats *left, double fallback) {
    if (isnan(fallback) || left->count == 0)
        return fallback;
    left->count--;
    return *left->at++;
}

activation read_activation(occ_node *node, const char *name, occ_floats *alphas,
                           occ_floats *betas) {
    for (int kind = 0; kind < KINDS; kind++)
        if (!strcasecmp(name, kinds[kind].name))
            return (activation){kind, next_parameter(alphas, kinds[kind].alpha),
                                next_parameter(betas, kinds[kind].beta)};
    occ_refuse(node,
               "activations has '%s', but each must be Relu, Tanh, Sigmoid, Affine, LeakyRelu, "
               "ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign or Softplus",
               name);
}

static occ_expr *activated(activation chosen, occ_expr *x) {
    occ_expr *alpha = occ_like(x, chosen.alpha), *beta = occ_like(x, chosen.beta);
    switch (chosen.kind) {
    case RELU: return occ_max(x, occ_like(x, 0));
    case TANH: return occ_unary(OCC_TANH, x);
    case SIGMOID: return sigmoid(x);
    case AFFINE: return occ_add(occ_mul(alpha, x), beta);
    case LEAKY_RELU: return leaky_relu(x, alpha);
    case THRESHOLDED_RELU: return thresholded_relu(x, chosen.alpha);
    case SCALED_TANH: return occ_mul(alpha, occ_unary(OCC_TANH, occ_mul(beta, x)));
    case HARD_SIGMOID: return hard_sigmoid(x, chosen.alpha, chosen.beta);
    case ELU: return elu(x, chosen.alpha);
    case SOFTSIGN: return softsign(x);
    default: return softplus(x);
    }
}

occ_value *activate(const recurrence *layer, int which, occ_value *x) {
    occ_index at = occ_index_over(layer->node, occ_shape_of(x));
    return occ_formula(layer->node, at, activated(layer->activations[which], occ_load(x, at)));
}

occ_value *activate_gate(const recurrence *layer, int which, occ_value *x) {
    if (occ_has_attr(layer->node, "clip")) {
        double clip = occ_attr_float(layer->node, "clip");
        if (!(clip > 0))
            occ_refuse(layer->node, "clip is %g, but must be above 0", clip);
        occ_index at = occ_index_over(layer->node, occ_shape_of(x));
        occ_expr *y = occ_load(x, at);
        x = occ_formula(layer->node, at, occ_clamp(y, occ_like(y, -clip), occ_like(y, clip)));
    }
    return activate(layer, which, x);
}

occ_value *operand_for_direction(const recurrence *layer, int position) {
    occ_value *x = working_input(layer->node, position);
    if (!x)
        return NULL;
    occ_index at = occ_index_over(layer->node, occ_part(occ_shape_of(x), 1, occ_rank(x)));
    return occ_formula(
        layer->node, at,
        occ_load(x, occ_join(OCC_AXES(occ_size(layer->node, layer->direction)), at)));
}

static occ_value *gate_blocks(const recurrence *layer, occ_value *x, int axis, int first,
                              int count) {
    occ_index at = occ_index_over(layer->node,
                                  occ_with(occ_shape_of(x), axis, occ_times(layer->hidden, count)));
    occ_expr *from = occ_add(at.at[axis], occ_times(layer->hidden, first));
    return occ_formula(layer->node, at, occ_load(x, occ_with(at, axis, from)));
}

occ_value *gate_columns(const recurrence *layer, occ_value *x, int first, int count) {
    return gate_blocks(layer, x, occ_rank(x) - 1, first, count);
}

occ_value *recur(const recurrence *layer, occ_value *state, int first, int count) {
    occ_value *bias = layer->bias ? gate_columns(layer, layer->bias, first, count) : NULL;
    return occ_build(layer->node, "Gemm<transB = 1>", 13, state,
                     gate_blocks(layer, layer->weights, 0, first, count), bias);
}

occ_value *combine(const recurrence *layer, occ_op op, occ_value *a, occ_value *b) {
    occ_index at = occ_index_over(layer->node, occ_shape_of(a));
    return occ_formula(
        layer->node, at,
        occ_binary(op, occ_load(a, at), occ_load(b, occ_part(at, at.rank - occ_rank(b), at.rank))));
}

occ_value *one_minus(const recurrence *layer, occ_value *x) {
    occ_index at = occ_index_over(layer->node, occ_shape_of(x));
    occ_expr *y = occ_load(x, at);
    return occ_formula(layer->node, at, occ_sub(occ_like(y, 1), y));
}
