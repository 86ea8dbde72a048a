#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

#include "non_max_suppression_kernel.h"

/* Each box as its two low coordinates, then its two high ones. */
static occ_value *corners_of(occ_node *node, occ_value *boxes) {
    occ_index at = occ_index_over(node, occ_shape_of(boxes));
    occ_expr *two = occ_size(node, 2), *axis = occ_mod(at.at[2], two);
    occ_expr *a = occ_load(boxes, occ_with(at, 2, axis)),
             *b = occ_load(boxes, occ_with(at, 2, occ_plus(axis, 2)));
    occ_expr *low = occ_min(a, b), *high = occ_max(a, b);
    if (flag_attribute(node, "center_point_box")) {
        occ_expr *half = occ_div(b, occ_like(b, 2));
        low = occ_sub(a, half);
        high = occ_add(a, half);
    }
    return occ_formula(node, at, occ_select(occ_less(at.at[2], two), low, high));
}

/* NULL if it is omitted or empty. */
static occ_expr *setting(occ_node *node, int position) {
    occ_value *x = occ_input(node, position);
    return x && !occ_is(occ_count(x), 0) ? occ_scalar(node, x) : NULL;
}

static void non_max_suppression(occ_node *node) {
    occ_value *boxes = occ_input(node, 0), *scores = occ_input(node, 1);
    check_rank(node, "scores", scores, 3);
    occ_expr *batch = occ_dim(scores, 0), *classes = occ_dim(scores, 1),
             *count = occ_dim(scores, 2);
    check_shape(node, "boxes", boxes, OCC_AXES(batch, count, occ_size(node, 4)));
    occ_expr *most = setting(node, 2), *overlap = setting(node, 3), *least_score = setting(node, 4);
    occ_expr *none = occ_size(node, 0), *zero = occ_real(node, OCC_FLOAT, 0);
    most = most ? occ_bounded(node, occ_clamp(occ_cast(most, OCC_SIZE), none, count), count) : none;
    overlap = overlap ? overlap : zero;
    occ_require(node,
                occ_and(occ_less_equal(zero, overlap), occ_less_equal(overlap, occ_like(zero, 1))),
                "iou_threshold is %s, but must be from 0 to 1", occ_show(overlap));

    occ_value *chosen = occ_tensor(
        node, OCC_INT64, OCC_AXES(occ_mul(occ_mul(batch, classes), most), occ_size(node, 3)));
    occ_value *length = occ_tensor(node, OCC_INT64, (occ_shape){0});
    occ_call(
        node, &occ_suppress_boxes_kernel, occ_writes(chosen), occ_writes(length),
        occ_reads(corners_of(node, boxes)), occ_reads(scores), occ_scratch(node, OCC_INT32, count),
        occ_pass(batch), occ_pass(classes), occ_pass(count), occ_pass(most), occ_pass(overlap),
        occ_pass(occ_size(node, least_score != NULL)), occ_pass(least_score ? least_score : zero));
    occ_set_output(node, 0, filled_part(node, chosen, length));
}

OCC_PLUGIN({.schema = &onnx_NonMaxSuppression, .since = 10, .define = non_max_suppression})
