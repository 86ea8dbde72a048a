#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *length_of(occ_expr *start, occ_expr *limit, occ_expr *delta) {
    occ_expr *steps;
    if (occ_is_float(occ_expr_type(start))) {
        occ_expr *span = occ_sub(occ_cast(limit, OCC_DOUBLE), occ_cast(start, OCC_DOUBLE));
        steps = occ_cast(occ_unary(OCC_CEIL, occ_div(span, occ_cast(delta, OCC_DOUBLE))), OCC_SIZE);
    } else {
        occ_expr *span =
            occ_cast(occ_sub(occ_cast(limit, OCC_INT64), occ_cast(start, OCC_INT64)), OCC_SIZE);
        steps = occ_neg(occ_div(occ_neg(span), occ_cast(delta, OCC_SIZE)));
    }
    return occ_max(steps, occ_like(steps, 0));
}

static void range(occ_node *node) {
    check_precision(node, "stash_type");
    occ_type type = occ_type_of(occ_input(node, 0));
    occ_expr *start = scalar_operand(node, "start", occ_input(node, 0)),
             *delta = scalar_operand(node, "delta", occ_input(node, 2));
    occ_require(node, occ_not(occ_equals(delta, 0)), "delta must not be 0");
    occ_index at = occ_index_over(
        node, OCC_AXES(length_of(start, scalar_operand(node, "limit", occ_input(node, 1)), delta)));
    occ_type working = working_type(type);
    occ_expr *gone = occ_mul(occ_cast(at.at[0], working), occ_cast(delta, working));
    occ_set_output(node, 0,
                   occ_formula(node, at, occ_cast(occ_add(occ_cast(start, working), gone), type)));
}

OCC_PLUGIN({.schema = &onnx_Range, .since = 11, .define = range})
