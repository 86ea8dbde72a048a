#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/softmax.h>
#include <onnxcc/plugin.h>

static void softmax(occ_node *node) {
    softmax_rows rows = rows_to_normalise(node);
    occ_index at = occ_index_over(node, occ_shape_of(rows.x));
    occ_expr *shifted = occ_sub(occ_load(rows.x, at), occ_load_broadcast(rows.largest, at));
    occ_value *powers = occ_formula(node, at, occ_exp(shifted));
    occ_value *total = reduced(node, OCC_ADD, powers, rows.axes);
    occ_expr *share = occ_div(occ_load(powers, at), occ_load_broadcast(total, at));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(share, rows.type)));
}

OCC_PLUGIN({.schema = &onnx_Softmax, .since = 1, .define = softmax})
