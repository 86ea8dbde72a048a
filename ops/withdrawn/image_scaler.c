#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static void image_scaler(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_least_rank(node, "the input", x, 2);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *y = occ_load(x, at);
    y = occ_mul(y, occ_like(y, occ_attr_float(node, "scale")));
    if (occ_attr_floats(node, "bias").count) {
        occ_value *bias = occ_attr_constant(node, "bias");
        check_shape(node, "bias", bias, OCC_AXES(occ_dim(x, 1)));
        y = occ_add(y, occ_cast(occ_load(bias, OCC_AXES(at.at[1])), occ_expr_type(y)));
    }
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, occ_type_of(x))));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("ImageScaler",
                                       "<bias?: floats, scale: float = 1.0>" FLOAT_TO_FLOAT),
            .since = 1,
            .define = image_scaler})
