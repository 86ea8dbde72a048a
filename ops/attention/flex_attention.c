#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/heads.h>
#include <onnxcc/kit/layers.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_value *modified(occ_node *node, const char *name, occ_value *x) {
    if (!occ_has_attr(node, name))
        return x;
    const occ_graph *modifier = occ_attr_graph(node, name);
    if (occ_graph_input_count(modifier) != 1 || occ_graph_output_count(modifier) != 1)
        occ_refuse(node, "%s must have one input and one output", name);
    occ_value *result = NULL;
    occ_expand(node, modifier, &x, &result);
    check_shape(node, occ_format(node, "the result of %s", name), result, occ_shape_of(x));
    if (occ_type_of(result) != occ_type_of(x))
        occ_refuse(node, "%s must give %s, but gives %s", name, occ_type_name(occ_type_of(x)),
                   occ_describe(result));
    return result;
}

static void flex_attention(occ_node *node) {
    occ_value *q = working_input(node, 0), *k = working_input(node, 1), *v = working_input(node, 2);
    check_attention(node, q, k, v);
    occ_expr *sharers = occ_div(occ_dim(q, 1), occ_dim(k, 1));
    occ_value *keys = occ_transposed(node, shared_heads(node, k, sharers), (int[]){0, 1, 3, 2});
    occ_expr *scale = attention_scale(node, q, occ_has_attr(node, "scale"));
    occ_value *scores = occ_build(node, "Mul", 14, occ_build(node, "MatMul", 13, q, keys),
                                  occ_fill(node, (occ_shape){0}, scale));
    scores = occ_converted(node, scores, softmax_precision(node, occ_type_of(q)));
    occ_value *weights = modified(
        node, "prob_mod", occ_build(node, "Softmax", 13, modified(node, "score_mod", scores)));
    set_rounded_output(node, 0,
                       occ_build(node, "MatMul", 13, occ_converted(node, weights, occ_type_of(v)),
                                 shared_heads(node, v, sharers)));
}

OCC_PLUGIN({.schema = &preview_FlexAttention, .since = 1, .define = flex_attention})
