#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static bool is_quantised_type(occ_type type) {
    if (occ_is_integer(type))
        return occ_type_bits(type) <= 16;
    return occ_is_float(type) && occ_type_bits(type) <= 8 && type != OCC_FLOAT8E8M0;
}

static occ_type division_type(occ_node *node, occ_type of_scale) {
    if (occ_attr_int_or(node, "precision", 0))
        check_precision(node, "precision");
    occ_type type = type_attribute_or(node, "precision", of_scale);
    if (!occ_is_float(type))
        return OCC_DOUBLE; /* a quotient that is yet to be rounded is not an integer */
    return type == OCC_FLOAT8E8M0 ? OCC_FLOAT : type;
}

static void quantize_linear(occ_node *node) {
    occ_value *x = occ_input(node, 0), *scale = occ_input(node, 1),
              *zero_point = occ_input(node, 2);
    occ_type type =
        type_attribute_or(node, "output_dtype", zero_point ? occ_type_of(zero_point) : OCC_UINT8);
    if (zero_point && occ_type_of(zero_point) != type)
        occ_refuse(node, "output_dtype is %s, but the zero point is %s", occ_type_name(type),
                   occ_describe(zero_point));
    if (!is_quantised_type(type))
        occ_refuse(node,
                   "output_dtype is %s, but must be an integer of at most 16 bits, or a signed "
                   "float of at most 8",
                   occ_type_name(type));
    check_zero_point(node, zero_point, scale);

    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_type precision = division_type(node, occ_type_of(scale));
    occ_expr *scaled = occ_div(occ_cast(occ_load(x, at), precision),
                               occ_cast(quantisation_parameter(node, scale, x, at), precision));
    occ_expr *y = quantised(node, occ_cast(scaled, precision),
                            quantisation_parameter(node, zero_point, x, at), type);
    occ_set_output(node, 0, occ_formula(node, at, y));
}

OCC_PLUGIN({.schema = &onnx_QuantizeLinear, .since = 10, .define = quantize_linear})
