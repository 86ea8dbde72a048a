#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

static occ_value *is_not_zero(occ_node *node, occ_value *x) {
    occ_value *parts = holds_complex(x) ? as_pairs(node, x) : x;
    occ_index at = occ_index_over(node, occ_shape_of(parts));
    occ_expr *differs = occ_not(occ_equals(occ_load(parts, at), 0));
    return occ_formula(node, occ_part(at, 0, occ_rank(x)),
                       occ_reduce(OCC_OR, occ_part(at, occ_rank(x), at.rank), differs));
}

static void non_zero(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_value *positions = true_positions(node, is_not_zero(node, x));

    occ_index at =
        occ_index_over(node, OCC_AXES(occ_size(node, occ_rank(x)), occ_dim(positions, 0)));
    occ_expr *position = occ_cast(occ_load(positions, OCC_AXES(at.at[1])), OCC_SIZE);
    occ_index found = occ_unravel(position, occ_shape_of(x));
    occ_set_output(
        node, 0,
        occ_formula(node, at, found.rank ? occ_pick(at.at[0], found.rank, found.at) : position));
}

OCC_PLUGIN({.schema = &onnx_NonZero, .since = 9, .define = non_zero})
