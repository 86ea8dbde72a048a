#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/optimiser.h"

static void update(occ_node *node, trained_element *each) {
    occ_expr *x = each->x, *gradient = each->gradient;
    occ_expr *rate =
        occ_div(each->rate, occ_plus(occ_mul(each->turn, coefficient(node, "decay_factor", x)), 1));
    each->averages[0] = occ_add(each->averages[0], occ_mul(gradient, gradient));
    occ_expr *spread = occ_add(occ_sqrt(each->averages[0]), coefficient(node, "epsilon", x));
    each->x = occ_sub(x, occ_div(occ_mul(rate, gradient), spread));
}

static void adagrad(occ_node *node) {
    define_optimiser(node, 1, update);
}

OCC_PLUGIN({.schema = &training_Adagrad, .since = 1, .define = adagrad})
