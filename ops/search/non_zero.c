#include <onnxcc/plugin.h>

#include "common/search.h"
#include "schemas.h"

static void non_zero(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_index each = occ_index_over(node, occ_shape_of(x));
    occ_value *positions =
        true_positions(node, occ_formula(node, each, occ_not(occ_equals(occ_load(x, each), 0))));

    occ_index at =
        occ_index_over(node, OCC_AXES(occ_size(node, occ_rank(x)), occ_dim(positions, 0)));
    occ_expr *position = occ_cast(occ_load(positions, OCC_AXES(at.at[1])), OCC_SIZE);
    occ_index found = occ_unravel(position, occ_shape_of(x));
    occ_set_output(
        node, 0,
        occ_formula(node, at, found.rank ? occ_pick(at.at[0], found.rank, found.at) : position));
}

OCC_PLUGIN({.schema = &onnx_NonZero, .since = 9, .define = non_zero})
