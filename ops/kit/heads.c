#include <onnxcc/kit/heads.h>

#include <onnxcc/kit/checks.h>

static const int swap_heads_and_tokens[] = {0, 2, 1, 3};

occ_value *split_heads(occ_node *node, occ_value *x, const char *attribute, occ_expr *heads) {
    occ_expr *width = exact_quotient(node, occ_format(node, "the last axis of %s", occ_describe(x)),
                                     occ_dim(x, 2), attribute, heads);
    x = occ_reshaped(node, x, OCC_AXES(occ_dim(x, 0), occ_dim(x, 1), heads, width));
    return occ_transposed(node, x, swap_heads_and_tokens);
}

occ_value *joined_heads(occ_node *node, occ_value *x) {
    occ_shape shape = OCC_AXES(occ_dim(x, 0), occ_dim(x, 2), occ_mul(occ_dim(x, 1), occ_dim(x, 3)));
    return occ_reshaped(node, occ_transposed(node, x, swap_heads_and_tokens), shape);
}

void check_attention(occ_node *node, occ_value *q, occ_value *k, occ_value *v) {
    check_rank(node, "Q", q, 4);
    check_rank(node, "K", k, 4);
    check_rank(node, "V", v, 4);
    check_shape(node, "to suit Q, K by heads", k,
                OCC_AXES(occ_dim(q, 0), occ_dim(k, 1), occ_dim(k, 2), occ_dim(q, 3)));
    check_shape(node, "to suit K, V by heads", v, occ_with(occ_shape_of(k), 3, occ_dim(v, 3)));
    (void)exact_quotient(node, "the number of query heads", occ_dim(q, 1), "that of key heads",
                         occ_dim(k, 1));
}

occ_expr *attention_scale(occ_node *node, const occ_value *q, bool is_stated) {
    if (is_stated)
        return occ_real(node, occ_type_of(q), occ_attr_float(node, "scale"));
    occ_expr *width = occ_cast(occ_dim(q, -1), OCC_DOUBLE);
    return occ_cast(occ_div(occ_like(width, 1), occ_sqrt(width)), occ_type_of(q));
}

occ_type softmax_precision(occ_node *node, occ_type otherwise) {
    if (!occ_has_attr(node, "softmax_precision"))
        return otherwise;
    occ_type type = occ_attr_type(node, "softmax_precision");
    if (!occ_is_float(type) || occ_type_bits(type) < 16)
        occ_refuse(node, "softmax_precision is %s, but must be float, double, float16 or bfloat16",
                   occ_type_name(type));
    return type;
}

occ_value *after_past(occ_node *node, occ_value *past, occ_value *x) {
    return past ? occ_build(node, "Concat<axis = 2>", 13, past, x) : x;
}
