#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/softmax.h>
#include <onnxcc/plugin.h>

/* The largest element's own 1 is left out of the sum, where it would round small terms away. */
static occ_value *log_of_total(occ_node *node, softmax_rows rows) {
    reduction each = reduction_of(node, rows.x, rows.axes);
    occ_expr *shifted = occ_sub(occ_load(rows.x, each.source), occ_load(rows.largest, each.at));
    occ_expr *zero = occ_like(shifted, 0), *is_smaller = occ_less(shifted, zero);
    occ_expr *smaller = occ_sum(each.over, occ_select(is_smaller, occ_exp(shifted), zero));
    occ_expr *ties = occ_sum(each.over, occ_select(is_smaller, zero, occ_plus(shifted, 1)));
    return occ_formula(node, each.at, occ_unary(OCC_LOG1P, occ_add(smaller, occ_plus(ties, -1))));
}

static void log_softmax(occ_node *node) {
    softmax_rows rows = rows_to_normalise(node);
    occ_value *offset = log_of_total(node, rows);
    occ_index at = occ_index_over(node, occ_shape_of(rows.x));
    occ_expr *shifted = occ_sub(occ_load(rows.x, at), occ_load_broadcast(rows.largest, at));
    occ_set_output(
        node, 0,
        occ_formula(node, at,
                    occ_cast(occ_sub(shifted, occ_load_broadcast(offset, at)), rows.type)));
}

OCC_PLUGIN({.schema = &onnx_LogSoftmax, .since = 1, .define = log_softmax})
