#include <onnxcc/plugin.h>

#include "schemas.h"

static void flatten(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_shape shape = occ_shape_of(x);
    int64_t given = occ_attr_int(node, "axis");
    int axis = given == shape.rank ? shape.rank : occ_axis(node, "axis", given, shape.rank);
    occ_expr *rows = occ_product(node, occ_part(shape, 0, axis));
    occ_set_output(
        node, 0,
        occ_reshaped(node, x,
                     OCC_AXES(rows, occ_product(node, occ_part(shape, axis, shape.rank)))));
}

OCC_PLUGIN({.schema = &onnx_Flatten, .since = 1, .define = flatten})
