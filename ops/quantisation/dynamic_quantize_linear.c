#include <onnxcc/kit/quantise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The least or greatest of the elements and 0. */
static occ_expr *range_end(occ_node *node, occ_value *x, occ_op extreme) {
    occ_index over = occ_index_over(node, occ_shape_of(x));
    occ_expr *end = occ_reduce(extreme, over, occ_load(x, over));
    return occ_element(occ_fill(node, (occ_shape){0}, occ_binary(extreme, end, occ_like(end, 0))),
                       0);
}

static void dynamic_quantize_linear(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_expr *low = range_end(node, x, OCC_MIN), *high = range_end(node, x, OCC_MAX);
    occ_expr *step = occ_div(occ_sub(high, low), occ_like(low, UINT8_MAX));
    occ_value *scale =
        occ_fill(node, (occ_shape){0}, occ_select(occ_equal(high, low), occ_like(low, 1), step));
    occ_expr *zero = quantised(node, occ_neg(occ_div(low, occ_element(scale, 0))), NULL, OCC_UINT8);
    occ_value *zero_point = occ_fill(node, (occ_shape){0}, zero);
    occ_set_output(node, 0, occ_build(node, "QuantizeLinear", 10, x, scale, zero_point));
    occ_set_output(node, 1, scale);
    occ_set_output(node, 2, zero_point);
}

OCC_PLUGIN({.schema = &onnx_DynamicQuantizeLinear, .since = 11, .define = dynamic_quantize_linear})
