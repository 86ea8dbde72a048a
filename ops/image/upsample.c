#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/resample.h"

static void upsample_by(occ_node *node, occ_value *scales) {
    occ_value *x = occ_input(node, 0);
    occ_set_output(node, 0, resample_by_scales(node, x, scales));
    for (int axis = 0; axis < occ_rank(x); axis++) {
        occ_expr *scale = occ_element(scales, axis);
        occ_require(node, occ_less_equal(occ_like(scale, 1), scale),
                    "axis %d has the scale %s, but each must be at least 1", axis, occ_show(scale));
    }
}

static void upsample_1(occ_node *node) {
    check_rank(node, "X", occ_input(node, 0), 4);
    occ_expr *one = occ_real(node, OCC_FLOAT, 1);
    occ_expr *scales[] = {one, one, occ_like(one, occ_attr_float(node, "height_scale")),
                          occ_like(one, occ_attr_float(node, "width_scale"))};
    upsample_by(node, occ_vector(node, OCC_FLOAT, 4, scales));
}

static void upsample_7(occ_node *node) {
    upsample_by(node, occ_attr_constant(node, "scales"));
}

static void upsample(occ_node *node) {
    upsample_by(node, occ_input(node, 1));
}

OCC_PLUGIN({.schema = &onnx_Upsample, .since = 1, .define = upsample_1},
           {.schema = &onnx_Upsample, .since = 7, .define = upsample_7},
           {.schema = &onnx_Upsample, .since = 9, .define = upsample})
