#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The entry of a cache for a token of `x` and one of its `pairs`. */
static occ_expr *cached(occ_node *node, int position, const occ_value *x, occ_expr *pairs,
                        occ_index at) {
    occ_value *cache = occ_input(node, position), *positions = occ_input(node, 3);
    const char *name = position == 1 ? "cos_cache" : "sin_cache";
    occ_shape tokens = OCC_AXES(occ_dim(x, 0), occ_dim(x, 2));
    check_rank(node, name, cache, positions ? 2 : 3);
    check_shape(node, name, cache, occ_with(occ_shape_of(cache), -1, pairs));
    if (!positions) {
        occ_require_broadcast(node, cache, occ_join(tokens, OCC_AXES(pairs)));
        return occ_load(cache, occ_with(occ_stretched(occ_shape_of(cache), at), 2, at.at[2]));
    }
    check_rank(node, "position_ids", positions, 2);
    occ_require_broadcast(node, positions, tokens);
    occ_expr *row =
        occ_checked(occ_load_broadcast(positions, occ_part(at, 0, 2)), occ_dim(cache, 0));
    return occ_load(cache, OCC_AXES(row, at.at[2]));
}

/* The elements of each head form pairs, and each pair turns as a complex number. */
static occ_value *rotated(occ_node *node, occ_value *x) {
    occ_expr *width = occ_dim(x, 3), *turned = size_attribute(node, "rotary_embedding_dim", 0),
             *two = occ_size(node, 2);
    turned = occ_is(turned, 0) ? width : turned;
    occ_require(node, occ_and(occ_less_equal(turned, width), occ_equals(occ_mod(turned, two), 0)),
                "it would rotate %s elements of each head, but that must be even and at most %s",
                occ_show(turned), occ_show(width));
    occ_expr *pairs = occ_div(turned, two);
    bool interleaved = flag_attribute(node, "interleaved");

    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *i = at.at[3], *distance = interleaved ? occ_size(node, 1) : pairs;
    occ_expr *pair = interleaved ? occ_div(i, two) : occ_mod(i, pairs);
    occ_expr *first = interleaved ? occ_mul(pair, two) : pair;
    occ_expr *real = occ_load(x, occ_with(at, 3, first)),
             *imaginary = occ_load(x, occ_with(at, 3, occ_add(first, distance)));
    occ_expr *cosine = cached(node, 1, x, pairs, OCC_AXES(at.at[0], at.at[2], pair));
    occ_expr *sine = cached(node, 2, x, pairs, OCC_AXES(at.at[0], at.at[2], pair));
    occ_expr *y = occ_select(occ_equals(occ_mod(occ_div(i, distance), two), 0),
                             occ_sub(occ_mul(cosine, real), occ_mul(sine, imaginary)),
                             occ_add(occ_mul(sine, real), occ_mul(cosine, imaginary)));
    return occ_formula(node, at, occ_select(occ_less(i, turned), y, occ_load(x, at)));
}

static void rotary_embedding(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_shape(node, "like cos_cache, sin_cache", occ_input(node, 2),
                occ_shape_of(occ_input(node, 1)));
    if (occ_rank(x) == 3) {
        x = split_heads(node, x, "num_heads", size_attribute(node, "num_heads", 1));
        occ_set_output(node, 0, joined_heads(node, rotated(node, x)));
        return;
    }
    check_rank(node, "unless it has rank 3, X", x, 4);
    occ_set_output(node, 0, rotated(node, x));
}

OCC_PLUGIN({.schema = &onnx_RotaryEmbedding, .since = 23, .define = rotary_embedding})
