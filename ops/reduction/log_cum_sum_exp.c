#include <math.h>

#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/cumulative.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* log(exp(a) + exp(b)). Two equal infinities have no difference, and are their own result. */
static occ_expr *log_add_exp(occ_expr *a, occ_expr *b) {
    occ_expr *larger = occ_max(a, b);
    occ_expr *sum = occ_add(larger, occ_unary(OCC_LOG1P, occ_exp(occ_sub(occ_min(a, b), larger))));
    return occ_select(occ_equal(occ_abs(larger), occ_like(a, INFINITY)), larger, sum);
}

static void log_cum_sum_exp(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int axis = occ_axis(node, "axis", occ_attr_int(node, "axis"), occ_rank(x));
    running_total how = {.axis = occ_size(node, axis), .combine = log_add_exp};
    set_rounded_output(node, 0, running_totals(node, x, how));
}

OCC_PLUGIN({.schema = &onnx_LogCumSumExp, .since = 29, .define = log_cum_sum_exp})
