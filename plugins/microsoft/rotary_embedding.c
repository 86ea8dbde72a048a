#include "heads.h"
#include "operators.h"

/* A single number is the position of the first token. */
static occ_value *positions_of(occ_node *node, const occ_value *x) {
    occ_value *given = occ_input(node, 1);
    if (occ_rank(given) > 1)
        return given;
    occ_index at = occ_index_over(node, OCC_AXES(occ_size(node, 1), occ_dim(x, 2)));
    return occ_formula(node, at, occ_add(occ_scalar(node, given), occ_cast(at.at[1], OCC_INT64)));
}

static occ_expr *head_count(occ_node *node, const occ_value *x, const occ_value *cosines) {
    if (occ_attr_int(node, "num_heads") || occ_attr_int(node, "rotary_embedding_dim"))
        return positive_attribute(node, "num_heads");
    expect_rank(node, "cos_cache", cosines, 2);
    occ_expr *count = occ_div(occ_dim(x, 2), occ_times(occ_dim(cosines, 1), 2));
    return occ_max(count, occ_size(node, 1));
}

void rotary_embedding(occ_node *node) {
    if (occ_attr_float(node, "scale") != 1)
        occ_decline(node, "scale is %g, but only 1 is supported", occ_attr_float(node, "scale"));
    occ_value *x = occ_input(node, 0), *caches[] = {occ_input(node, 2), occ_input(node, 3)};
    bool has_heads = occ_rank(x) == 4;
    if (!has_heads) {
        expect_rank(node, "unless it has rank 4, input", x, 3);
        x = by_heads(node, "input", x, head_count(node, x, caches[0]));
    }
    occ_value *y =
        rotated(node, x, caches, positions_of(node, x), occ_attr_int(node, "interleaved"),
                occ_attr_int(node, "rotary_embedding_dim"));
    occ_set_output(node, 0, has_heads ? y : side_by_side(node, y));
}
