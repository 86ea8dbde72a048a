#include <onnxcc/plugin.h>

#include "common/checks.h"
#include "common/convert.h"
#include "common/random.h"
#include "schemas.h"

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
