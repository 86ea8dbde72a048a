#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void dequantize_linear(occ_node *node) {
    occ_value *x = occ_input(node, 0), *scale = occ_input(node, 1),
              *zero_point = occ_input(node, 2);
    occ_type type = type_attribute_or(node, "output_dtype", occ_type_of(scale));
    if (type == OCC_FLOAT8E8M0)
        occ_refuse(node, "the scale is %s, so output_dtype must be given", occ_describe(scale));
    if (working_type(type) != OCC_FLOAT || occ_type_bits(type) < 16)
        occ_refuse(node, "output_dtype is %s, but must be float, float16 or bfloat16",
                   occ_type_name(type));
    check_zero_point(node, zero_point, scale);

    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *steps = centred(occ_load(x, at), quantisation_parameter(node, zero_point, x, at));
    occ_expr *y = occ_mul(occ_cast(steps, OCC_FLOAT),
                          occ_cast(quantisation_parameter(node, scale, x, at), OCC_FLOAT));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, type)));
}

OCC_PLUGIN({.schema = &onnx_DequantizeLinear, .since = 10, .define = dequantize_linear})
