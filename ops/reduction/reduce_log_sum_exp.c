#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/reduce.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* The largest element is taken out first, so that no power overflows. */
static occ_expr *log_sum_exp_of(occ_node *node, occ_value *x, reduction each) {
    occ_expr *largest = as_real(occ_load(reduced(node, OCC_MAX, x, each.axes), each.at));
    occ_expr *is_finite = occ_less(occ_abs(largest), occ_highest(node, occ_expr_type(largest)));
    occ_expr *shift = occ_select(is_finite, largest, occ_like(largest, 0));
    return occ_add(
        occ_log(occ_sum(each.over, occ_exp(occ_sub(as_real(occ_load(x, each.source)), shift)))),
        shift);
}

static void reduce_log_sum_exp(occ_node *node) {
    define_reduction(node, log_sum_exp_of);
}

OCC_PLUGIN({.schema = &onnx_ReduceLogSumExp, .since = 1, .define = reduce_log_sum_exp})
