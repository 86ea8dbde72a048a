/* Scales and zero points that are the same for a whole tensor. */
#include <math.h>

#include "integer.h"

static bool is_single_constant(const occ_value *x) {
    return occ_is(occ_count(x), 1) && occ_is_constant(x);
}

bool read_coding(occ_value *scale, occ_value *zero_point, occ_type type, occ_coding *coding) {
    double step;
    int64_t zero = 0;
    if (!is_code_type(type) || occ_type_of(scale) != OCC_FLOAT || !is_single_constant(scale) ||
        !occ_known_real(occ_element(scale, 0), &step) || !isnormal((float)step) || step < 0)
        return false;
    if (zero_point &&
        (!is_single_constant(zero_point) || !occ_known_int(occ_element(zero_point, 0), &zero)))
        return false;
    *coding = (occ_coding){type, (float)step, (int)zero};
    return true;
}

bool coding_of(occ_node *node, occ_coding *coding) {
    bool quantises = occ_is_op(node, "QuantizeLinear");
    if (!quantises && !occ_is_op(node, "DequantizeLinear"))
        return false;
    const occ_value *x = occ_input(node, 0), *y = occ_output(node, 0);
    return y && occ_type_of(quantises ? x : y) == OCC_FLOAT &&
           occ_attr_int_or(node, "precision", 0) <= OCC_FLOAT &&
           read_coding(occ_input(node, 1), occ_input(node, 2), occ_type_of(quantises ? y : x),
                       coding);
}

bool same_coding(occ_coding a, occ_coding b) {
    return a.type == b.type && a.scale == b.scale && a.zero_point == b.zero_point;
}

bool is_code_type(occ_type type) {
    return type == OCC_INT8 || type == OCC_UINT8 || type == OCC_INT16 || type == OCC_UINT16;
}

int lowest_code(occ_type type) {
    return occ_is_signed(type) ? -(1 << (occ_type_bits(type) - 1)) : 0;
}

int highest_code(occ_type type) {
    return lowest_code(type) + (1 << occ_type_bits(type)) - 1;
}

request request_for(occ_node *root, occ_coding coding) {
    return (request){root, coding, lowest_code(coding.type), highest_code(coding.type), 0};
}

static occ_value *converted(occ_node *node, const char *op, occ_value *x, occ_coding coding) {
    occ_value *scale = occ_fill(node, (occ_shape){0}, occ_real(node, OCC_FLOAT, coding.scale));
    occ_expr *zero_point = occ_integer(node, coding.type, coding.zero_point);
    return occ_build(node, op, is_wide(coding.type) ? 21 : 10, x, scale,
                     occ_fill(node, (occ_shape){0}, zero_point));
}

occ_value *quantised_as(occ_node *node, occ_value *x, occ_coding coding) {
    return converted(node, "QuantizeLinear", x, coding);
}

occ_value *dequantised(occ_node *node, coded x) {
    return converted(node, "DequantizeLinear", x.codes, x.coding);
}

void stay_in_float(request asked, occ_node *node, const char *reason) {
    if (node)
        occ_note(node, "stays in float, for %s", reason);
    occ_decline(asked.root, "%s", reason);
}

layer_result result_for(request asked) {
    return (layer_result){asked.coding.type, asked.low, asked.high, asked.coding.zero_point};
}
