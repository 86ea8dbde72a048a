#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void flatten(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_shape shape = occ_shape_of(x);
    int given = (int)ranged_attribute(node, "axis", -shape.rank, shape.rank);
    int axis = given < 0 ? given + shape.rank : given;
    occ_expr *rows = occ_product(node, occ_part(shape, 0, axis));
    occ_set_output(
        node, 0,
        occ_reshaped(node, x,
                     OCC_AXES(rows, occ_product(node, occ_part(shape, axis, shape.rank)))));
}

OCC_PLUGIN({.schema = &onnx_Flatten, .since = 1, .define = flatten})
