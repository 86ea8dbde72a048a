/* Add, Sub and Mul of two tensors of codes. */
#include <math.h>

#include <onnxcc/kit/quantise.h>

#include "integer.h"

#define LARGEST_FACTOR 2048

static occ_expr *weighted_steps(occ_expr *code, occ_type type, int64_t zero, double factor,
                                int shift) {
    return occ_times(occ_cast(occ_plus(occ_cast(code, OCC_INT32), -zero), type),
                     llround(ldexp(factor, shift)));
}

occ_expr *code_sum_element(occ_node *node, occ_expr *const in[]) {
    code_sum_layer layer = code_sum_layer_of(node);
    bool needs_64_bits = is_wide(occ_expr_type(in[0])) || is_wide(occ_expr_type(in[1])) ||
                         is_wide(layer.result.type);
    occ_type type = needs_64_bits ? OCC_INT64 : OCC_INT32;
    int shift = shift_for_sum(layer.a_factor, layer.b_factor) + (needs_64_bits ? 8 : 0);
    occ_expr *sum = occ_add(weighted_steps(in[0], type, layer.a_zero, layer.a_factor, shift),
                            weighted_steps(in[1], type, layer.b_zero, layer.b_factor, shift));
    return nearest_code(layer.result, sum, occ_like(sum, shift));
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
    return build_code_sum(
        node, &(code_sum_layer){.a = a.codes,
                                .b = b.codes,
                                .a_zero = a.coding.zero_point,
                                .b_zero = b.coding.zero_point,
                                .a_factor = a_factor,
                                .b_factor = occ_is_op(node, "Sub") ? -b_factor : b_factor,
                                .result = result_for(asked)});
}

static occ_expr *steps_at(coded x, occ_index at) {
    return occ_plus(centred(occ_load_broadcast(x.codes, at), NULL), -x.coding.zero_point);
}

occ_value *encode_product(occ_node *node, request asked) {
    coded a = coded_operand(asked, node, 0), b = coded_operand(asked, node, 1);
    double factor = (double)a.coding.scale * b.coding.scale / asked.coding.scale;
    require_factor(asked, node, factor);
    occ_value *y = encode_short_product(node, a, b, factor, asked);
    if (y)
        return y;
    occ_index at = occ_index_over(node, occ_shape_of(occ_output(node, 0)));
    occ_type type = is_wide(a.coding.type) && is_wide(b.coding.type) ? OCC_INT64 : OCC_INT32;
    occ_expr *product = occ_mul(occ_cast(steps_at(a, at), type), occ_cast(steps_at(b, at), type));
    return occ_formula(node, at, rescaled(result_for(asked), product, factor));
}
