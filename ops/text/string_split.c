#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/text.h>
#include <onnxcc/plugin.h>

#include "string_split_kernel.h"

static void string_split(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_expr *delimiter =
        occ_string(node, occ_has_attr(node, "delimiter") ? occ_attr_string(node, "delimiter") : "");
    int64_t most = occ_attr_int_or(node, "maxsplit", -1);
    occ_expr *limit = occ_integer(node, OCC_INT64, most < 0 ? -1 : most);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_value *counts = occ_formula(
        node, at,
        occ_apply(&occ_count_pieces_kernel, OCC_INT64, occ_load(x, at), delimiter, limit));
    occ_value *largest = occ_build(node, "ReduceMax<keepdims = 0>", 13, counts);
    occ_expr *width = occ_max(occ_cast(occ_scalar(node, largest), OCC_SIZE), occ_size(node, 0));
    if (occ_is(occ_count(x), 0))
        width = occ_size(node, 0);

    occ_value *y = occ_tensor(node, OCC_STRING, occ_join(occ_shape_of(x), OCC_AXES(width)));
    occ_call(node, &occ_split_strings_kernel, occ_writes(y),
             occ_text_room(node, text_bytes(node, x)), occ_reads(x), occ_pass(occ_count(x)),
             occ_pass(width), occ_reads(occ_fill(node, (occ_shape){0}, delimiter)),
             occ_pass(limit));
    occ_set_output(node, 0, y);
    occ_set_output(node, 1, counts);
}

OCC_PLUGIN({.schema = &onnx_StringSplit, .since = 20, .define = string_split})
