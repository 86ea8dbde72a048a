#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/optimiser.h"

static occ_expr *complement(occ_expr *x) {
    return occ_sub(occ_like(x, 1), x);
}

static occ_expr *blend(occ_expr *kept, occ_expr *average, occ_expr *latest) {
    return occ_add(occ_mul(kept, average), occ_mul(complement(kept), latest));
}

static void update(occ_node *node, trained_element *each) {
    occ_expr *x = each->x, *alpha = coefficient(node, "alpha", x),
             *beta = coefficient(node, "beta", x);
    each->averages[0] = blend(alpha, each->averages[0], each->gradient);
    each->averages[1] = blend(beta, each->averages[1], occ_mul(each->gradient, each->gradient));
    occ_expr *correction = occ_div(occ_sqrt(complement(occ_binary(OCC_POW, beta, each->turn))),
                                   complement(occ_binary(OCC_POW, alpha, each->turn)));
    occ_expr *rate = occ_select(occ_less(occ_like(x, 0), each->turn),
                                occ_mul(each->rate, correction), each->rate);
    occ_expr *spread = occ_add(occ_sqrt(each->averages[1]), coefficient(node, "epsilon", x));
    each->x = occ_mul(complement(coefficient(node, "norm_coefficient_post", x)),
                      occ_sub(x, occ_div(occ_mul(rate, each->averages[0]), spread)));
}

static void adam(occ_node *node) {
    define_optimiser(node, 2, update);
}

OCC_PLUGIN({.schema = &training_Adam, .since = 1, .define = adam})
