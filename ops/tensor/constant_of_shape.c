#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void constant_of_shape(occ_node *node) {
    occ_value *value = occ_attr_constant(node, "value");
    if (value && (occ_type_of(value) == OCC_STRING || holds_complex(value)))
        occ_refuse(node, "value is %s, but must be a real number or a bool", occ_describe(value));
    occ_expr *element = value ? occ_scalar(node, value) : occ_real(node, OCC_FLOAT, 0);
    occ_set_output(node, 0, occ_fill(node, sizes_in(node, occ_input(node, 0)), element));
}

OCC_PLUGIN({.schema = &onnx_ConstantOfShape, .since = 9, .define = constant_of_shape})
