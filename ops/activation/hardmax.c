#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/softmax.h>
#include <onnxcc/plugin.h>

static void hardmax(occ_node *node) {
    softmax_rows rows = rows_to_normalise(node);
    occ_value *winner = position_of(node, rows.x, rows.largest, rows.axes, OCC_MIN);
    occ_index at = occ_index_over(node, occ_shape_of(rows.x));
    occ_expr *position =
        occ_cast(position_within(node, at, occ_shape_of(rows.x), rows.axes), OCC_INT64);
    occ_set_output(
        node, 0,
        occ_formula(node, at,
                    occ_cast(occ_equal(position, occ_load_broadcast(winner, at)), rows.type)));
}

OCC_PLUGIN({.schema = &onnx_Hardmax, .since = 1, .define = hardmax})
