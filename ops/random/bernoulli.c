#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/random.h"

static void bernoulli(occ_node *node) {
    occ_value *chances = working_input(node, 0);
    occ_index at = occ_index_over(node, occ_shape_of(chances));
    occ_expr *drawn = uniform_number(random_seed(node), occ_ravel(node, at, occ_shape_of(chances)),
                                     occ_type_of(chances));
    occ_set_output(
        node, 0,
        occ_formula(node, at, occ_cast(occ_less(drawn, occ_load(chances, at)), stated_type(node))));
}

OCC_PLUGIN({.schema = &onnx_Bernoulli, .since = 15, .define = bernoulli})
