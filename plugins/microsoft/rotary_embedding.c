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
        return size_attribute(node, "num_heads", 1);
    check_rank(node, "cos_cache", cosines, 2);
    occ_expr *count = occ_div(occ_dim(x, 2), occ_times(occ_dim(cosines, 1), 2));
    return occ_max(count, occ_size(node, 1));
}

static occ_value *input_by_heads(occ_node *node) {
    occ_value *x = wide_input(node, 0);
    if (occ_rank(x) == 4)
        return x;
    check_rank(node, "unless it has rank 4, input", x, 3);
    return by_heads(node, "input", x, head_count(node, x, occ_input(node, 2)));
}

static void set_rotated(occ_node *node, occ_value *x, occ_value *const caches[2],
                        occ_value *positions) {
    occ_value *y = rotated(node, x, caches, positions, occ_attr_int(node, "interleaved"),
                           occ_attr_int(node, "rotary_embedding_dim"));
    occ_value *given = occ_input(node, 0);
    set_result(node, 0, occ_rank(given) == 4 ? y : joined_heads(node, y), occ_type_of(given));
}

/* ONNX Runtime reads `scale`, and does not use it. */
void rotary_embedding(occ_node *node) {
    occ_value *x = input_by_heads(node), *caches[] = {wide_input(node, 2), wide_input(node, 3)};
    set_rotated(node, x, caches, positions_of(node, x));
}

/* Which of the positions in time, height and width turns a pair. */
static occ_expr *stream_of(occ_node *node, occ_expr *pair, occ_expr *pairs) {
    occ_ints sections = occ_attr_ints(node, "mrope_section");
    int64_t layout = occ_attr_int(node, "mrope_layout"), sum = 0;
    for (int i = 0; i < sections.count; i++) {
        if (sections.at[i] < 0 || sections.at[i] > INT32_MAX / 3)
            occ_refuse(node, "mrope_section has %lld, which is out of range",
                       (long long)sections.at[i]);
        sum += sections.at[i];
    }
    if (sections.count != 3 || (layout != 0 && layout != 1))
        occ_refuse(node, "mrope_section must have 3 entries, and mrope_layout must be 0 or 1");
    occ_require(node, occ_equals(pairs, sum),
                "mrope_section must add up to %s, the width of cos_cache", occ_show(pairs));
    occ_expr *stream = occ_size(node, 0);
    int64_t start = 0;
    for (int i = 1; i < 3; i++) {
        start += sections.at[i - 1];
        occ_expr *takes = layout == 0 ? occ_less_equal(occ_size(node, start), pair)
                                      : occ_and(occ_equals(occ_mod(pair, occ_size(node, 3)), i),
                                                occ_less(pair, occ_size(node, 3 * sections.at[i])));
        stream = occ_select(takes, occ_size(node, i), stream);
    }
    return stream;
}

void multimodal_rotary_embedding(occ_node *node) {
    occ_value *x = input_by_heads(node), *positions = occ_input(node, 1), *angles[2];
    occ_shape tokens = OCC_AXES(occ_dim(x, 0), occ_dim(x, 2));
    check_shape(node, "position_ids", positions, occ_join(OCC_AXES(occ_size(node, 3)), tokens));
    for (int i = 0; i < 2; i++) {
        occ_value *cache = wide_input(node, 2 + i);
        check_rank(node, i ? "sin_cache" : "cos_cache", cache, 2);
        occ_index at = occ_index_over(node, occ_join(tokens, OCC_AXES(occ_dim(cache, 1))));
        occ_expr *stream = stream_of(node, at.at[2], occ_dim(cache, 1));
        occ_expr *row = occ_load(positions, OCC_AXES(stream, at.at[0], at.at[1]));
        occ_expr *each = occ_load(cache, OCC_AXES(occ_checked(row, occ_dim(cache, 0)), at.at[2]));
        angles[i] =
            occ_formula(node, at, occ_mul(each, occ_like(each, occ_attr_float(node, "scale"))));
    }
    set_rotated(node, x, angles, NULL);
}
