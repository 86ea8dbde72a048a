#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Only from opset 12 can a model ask for training, where elements are really dropped. */
static occ_value *keep_mask(occ_node *node, occ_expr *ratio) {
    occ_value *x = occ_input(node, 0);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    if (occ_is(ratio, 0))
        return occ_formula(node, at, occ_integer(node, OCC_BOOL, true));
    const char *draw = "RandomUniformLike<dtype = 1>";
    if (occ_has_attr(node, "seed"))
        draw = occ_format(node, "RandomUniformLike<dtype = 1, seed = %lld>",
                          (long long)occ_attr_int(node, "seed"));
    occ_value *like = occ_fill(node, occ_shape_of(x), occ_like(ratio, 0)); /* x may be a float8 */
    return occ_formula(node, at,
                       occ_less_equal(ratio, occ_load(occ_build(node, draw, 22, like), at)));
}

static void dropout(occ_node *node) {
    occ_value *x = occ_input(node, 0), *given = occ_input(node, 1), *training = occ_input(node, 2);
    occ_expr *ratio = given ? occ_cast(scalar_operand(node, "ratio", given), OCC_FLOAT)
                            : occ_real(node, OCC_FLOAT, 0.5);
    ratio = training ? occ_select(scalar_operand(node, "training_mode", training), ratio,
                                  occ_like(ratio, 0))
                     : occ_like(ratio, 0);
    occ_require(node, occ_within(ratio, occ_like(ratio, 1)),
                "ratio is %s, but must be from 0 to below 1", occ_show(ratio));
    occ_value *mask = keep_mask(node, ratio);
    occ_set_output(node, 1,
                   occ_opset(node) < 10 ? occ_converted(node, mask, occ_type_of(x)) : mask);

    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *element = occ_cast(occ_load(x, at), working_type(occ_type_of(x)));
    occ_expr *scaled =
        occ_div(element, occ_cast(occ_sub(occ_like(ratio, 1), ratio), occ_expr_type(element)));
    element = occ_cast(occ_select(occ_load(mask, at), scaled, occ_like(scaled, 0)), occ_type_of(x));
    occ_set_output(node, 0, occ_is(ratio, 0) ? x : occ_formula(node, at, element));
}

OCC_PLUGIN({.schema = &onnx_Dropout, .since = 1, .define = dropout})
