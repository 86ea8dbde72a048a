/* Add, Sub and Mul of two tensors of codes. */
#include <math.h>

#include <onnxcc/kit/quantise.h>

#include "integer.h"

#define LARGEST_FACTOR 2048

static occ_expr *centred_term(occ_node *node, occ_expr *code, const char *zero, int32_t weight) {
    return occ_times(occ_plus(occ_cast(code, OCC_INT32), -occ_attr_int(node, zero)), weight);
}

occ_expr *integer_add(occ_node *node, occ_expr *const in[]) {
    double a = occ_attr_float(node, "a_factor"), b = occ_attr_float(node, "b_factor");
    int shift = shift_for_sum(a, b);
    occ_expr *sum = occ_add(centred_term(node, in[0], "a_zero", (int32_t)lround(ldexp(a, shift))),
                            centred_term(node, in[1], "b_zero", (int32_t)lround(ldexp(b, shift))));
    return nearest_code(requested_of(node), sum, occ_like(sum, shift));
}

static void require_factor(request asked, occ_node *node, double factor) {
    if (!(factor < LARGEST_FACTOR))
        stay_in_float(asked, node, "its result's scale is far finer than its operands'");
}

occ_value *encode_sum(occ_node *node, request asked) {
    coded a = coded_operand(asked, node, 0), b = coded_operand(asked, node, 1);
    double a_factor = (double)a.coding.scale / asked.coding.scale;
    double b_factor = (double)b.coding.scale / asked.coding.scale;
    require_factor(asked, node, a_factor + b_factor);
    const char *op = occ_format(
        node, INTEGER_ADD "<a_zero = %d, a_factor = %.9e, b_zero = %d, b_factor = %.9e, %s>",
        a.coding.zero_point, a_factor, b.coding.zero_point,
        occ_is_op(node, "Sub") ? -b_factor : b_factor, result_attributes(node, asked));
    return occ_build(node, op, 1, a.codes, b.codes);
}

static occ_expr *steps_at(coded x, occ_index at) {
    return occ_plus(centred(occ_load_broadcast(x.codes, at), NULL), -x.coding.zero_point);
}

occ_value *encode_product(occ_node *node, request asked) {
    coded a = coded_operand(asked, node, 0), b = coded_operand(asked, node, 1);
    double factor = (double)a.coding.scale * b.coding.scale / asked.coding.scale;
    require_factor(asked, node, factor);
    occ_index at = occ_index_over(node, occ_shape_of(occ_output(node, 0)));
    return occ_formula(node, at,
                       rescaled(asked, occ_mul(steps_at(a, at), steps_at(b, at)), factor));
}
