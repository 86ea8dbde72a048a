#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/optimiser.h"

static void update(occ_node *node, trained_element *each) {
    occ_expr *x = each->x, *alpha = coefficient(node, "alpha", x);
    occ_expr *beta = occ_select(occ_less(occ_like(x, 0), each->turn), coefficient(node, "beta", x),
                                occ_like(x, 1));
    occ_expr *direction = each->averages[0] =
        occ_add(occ_mul(alpha, each->averages[0]), occ_mul(beta, each->gradient));
    if (occ_attr_choice(node, "mode", "standard|nesterov"))
        direction = occ_add(each->gradient, occ_mul(alpha, direction));
    each->x = occ_sub(x, occ_mul(each->rate, direction));
}

static void momentum(occ_node *node) {
    define_optimiser(node, 1, update);
}

OCC_PLUGIN({.schema = &training_Momentum, .since = 1, .define = momentum})
