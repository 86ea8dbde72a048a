#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

static void scaler(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_type type = occ_type_of(x) == OCC_DOUBLE ? OCC_DOUBLE : OCC_FLOAT;
    occ_value *offset = occ_converted(node, occ_attr_constant(node, "offset"), type),
              *scale = occ_converted(node, occ_attr_constant(node, "scale"), type);
    if (offset && scale)
        occ_require(node, occ_equal(occ_count(offset), occ_count(scale)),
                    "offset and scale must have one length, but have %s and %s",
                    occ_show(occ_count(offset)), occ_show(occ_count(scale)));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *y = occ_cast(occ_load(x, at), type);
    if (offset)
        y = occ_sub(y, feature_value(node, "offset", offset, x, at));
    if (scale)
        y = occ_mul(y, feature_value(node, "scale", scale, x, at));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, OCC_FLOAT)));
}

OCC_PLUGIN({.schema = &ml_Scaler, .since = 1, .define = scaler})
