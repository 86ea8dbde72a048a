#include <onnxcc/compound.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>

#include "shared/items.h"

static occ_value *piece_at(occ_node *node, occ_expr *position) {
    occ_value *item = occ_sequence_item(node, occ_input(node, 0), position);
    if (!flag_attribute(node, "new_axis"))
        return item;
    return occ_build(
        node, "Unsqueeze", 13, item,
        occ_vector(node, OCC_INT64, 1, (occ_expr *[]){occ_size(node, occ_attr_int(node, "axis"))}));
}

static occ_value *joined(occ_node *node, int count, occ_value *const pieces[]) {
    const char *concat =
        occ_format(node, "Concat<axis = %lld>", (long long)occ_attr_int(node, "axis"));
    return occ_output(occ_build_node(node, concat, 13, 1, count, pieces), 0);
}

static void join_next(occ_node *node, occ_expr *position, occ_value *values[]) {
    values[0] =
        joined(node, OCC_LIST(occ_value *, values[0], piece_at(node, occ_plus(position, 1))));
}

static void concat_from_sequence(occ_node *node) {
    occ_expr *length = occ_sequence_length(occ_input(node, 0));
    occ_value *y = piece_at(node, occ_size(node, 0));
    int64_t count;
    if (occ_known_int(length, &count) && count <= INT16_MAX) {
        occ_value **pieces = occ_allocate(node, (size_t)count, sizeof(occ_value *));
        for (int64_t i = 0; i < count; i++)
            pieces[i] = i ? piece_at(node, occ_size(node, i)) : y;
        y = joined(node, (int)count, pieces);
    } else {
        for_each_item(node, occ_plus(length, -1), join_next, 1, &y);
    }
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_ConcatFromSequence, .since = 11, .define = concat_from_sequence})
