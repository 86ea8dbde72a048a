#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/text.h>
#include <onnxcc/plugin.h>

static occ_type wanted_type(occ_node *node) {
    if (occ_opset(node) >= 6)
        return occ_attr_type(node, "to");
    occ_type type = occ_type_named(occ_attr_string(node, "to"));
    if (type == OCC_NO_TYPE)
        occ_refuse(node, "the attribute 'to' must name an element type, such as FLOAT");
    return type;
}

/* To a power of two, by looking at the bits of the magnitude. */
static occ_expr *to_exponent(occ_expr *x, int rounding, bool saturates) {
    static const int64_t carries[] = {0x7FFFFF, 0, 0x400000};

    occ_expr *size = occ_abs(occ_cast(x, OCC_FLOAT)), *bits = occ_bitcast(size, OCC_UINT32);
    occ_expr *exponent =
        occ_binary(OCC_SHIFT_RIGHT, occ_plus(bits, carries[rounding]), occ_like(bits, 23));
    occ_expr *least = occ_like(size, 0x1p-127), *nan = occ_like(bits, 0xFF);
    exponent = occ_select(occ_less_equal(size, least), occ_like(bits, 0), exponent);
    if (saturates)
        exponent = occ_min(exponent, occ_like(bits, 0xFE));
    else
        exponent = occ_select(
            occ_or(occ_less(size, least), occ_less(occ_like(size, 0x1p127), size)), nan, exponent);
    return occ_bitcast(occ_cast(occ_select(occ_is_nan(size), nan, exponent), OCC_UINT8),
                       OCC_FLOAT8E8M0);
}

/* The spec leaves a float that is out of range undefined. ONNX's own conversion gives 0. */
static occ_expr *zero_out_of_range(occ_node *node, occ_expr *x, occ_type type) {
    occ_expr *low = occ_cast(occ_lowest(node, type), occ_expr_type(x)),
             *high = occ_cast(occ_highest(node, type), occ_expr_type(x));
    return occ_select(occ_and(occ_less(occ_plus(low, -1), x), occ_less(x, occ_plus(high, 1))), x,
                      occ_like(x, 0));
}

static void cast(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_type type = wanted_type(node);
    int rounding = occ_attr_choice(node, "round_mode", "up|down|nearest");
    if (type == occ_type_of(x)) {
        occ_set_output(node, 0, x);
        return;
    }
    if (type == OCC_STRING) {
        occ_set_output(node, 0, numbers_as_text(node, x));
        return;
    }
    if (occ_type_of(x) == OCC_STRING)
        x = text_as_numbers(node, x, type);
    bool saturates = flag_attribute_or(node, "saturate", true);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *element = occ_load(x, at);
    if (occ_is_float(occ_type_of(x)) && occ_is_integer(type) && occ_type_bits(type) < 8)
        element = zero_out_of_range(node, occ_cast(element, working_type(occ_type_of(x))), type);
    if (type == OCC_FLOAT8E8M0)
        element = to_exponent(element, rounding, saturates);
    occ_set_output(
        node, 0,
        occ_formula(node, at, saturates ? saturated(element, type) : occ_cast(element, type)));
}

OCC_PLUGIN({.schema = &onnx_Cast, .since = 1, .define = cast})
