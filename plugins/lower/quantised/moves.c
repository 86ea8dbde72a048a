/* Nodes that only choose among elements, and so work on codes as they do on floats. */
#include <string.h>

#include <onnxcc/kit/padding.h>

#include "integer.h"

bool is_move(occ_node *node) {
#define NAME_OF(op) op,
    static const char *const moves[] = {EACH_PLAIN_MOVE(NAME_OF)};
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
        if (occ_is_op(node, moves[i]))
            return true;
    if (occ_is_op(node, "MaxPool"))
        return occ_opset(node) >= 12 && !occ_wants_output(node, 1);
    if (occ_is_op(node, "Pad")) /* only 0 is sure to have a code */
        return occ_opset(node) >= 11 && occ_is(pad_value_of(node), 0);
    return occ_is_op(node, "Resize") &&
           occ_attr_choice(node, "mode", "nearest|linear|cubic") == 0 &&
           !(occ_has_attr(node, "coordinate_transformation_mode") &&
             !strcmp(occ_attr_string(node, "coordinate_transformation_mode"),
                     "tf_crop_and_resize"));
}

occ_value *moved(occ_node *move, occ_value *y, coded x) {
    enum { PAD_VALUE = 2 };
    if (occ_is_op(move, "MaxPool") && is_wide(x.coding.type)) /* which the operator lacks */
        return build_pool(move, &(pool_layer){.x = x.codes,
                                              .shape = pool_window(move, x.codes),
                                              .result = unclamped(x.coding.type)});
    int count = occ_input_count(move), position = 0;
    bool pads = occ_is_op(move, "Pad");
    count = pads && count <= PAD_VALUE ? PAD_VALUE + 1 : count;
    occ_value **inputs = occ_allocate(move, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++)
        inputs[i] = i == 0 ? x.codes : occ_input(move, i);
    if (pads)
        inputs[PAD_VALUE] =
            occ_fill(move, (occ_shape){0}, occ_integer(move, x.coding.type, x.coding.zero_point));
    while (occ_output(move, position) != y)
        position++;
    return occ_output(occ_rebuild_node(move, "", count, inputs), position);
}

static coded source_within(occ_value *x, int moves) {
    occ_node *node = occ_producer(x);
    coded found = {0};
    if (occ_is_op(node, "DequantizeLinear") && coding_of(node, &found.coding))
        found.codes = occ_input(node, 0);
    else if (moves > 0 && is_move(node) &&
             (found = source_within(occ_input(node, 0), moves - 1)).codes)
        found.codes = moved(node, x, found);
    return found;
}

coded source_of(occ_value *x) {
    return source_within(x, DEEPEST_REQUEST);
}

coded coded_operand(request asked, occ_node *node, int position) {
    coded found = source_of(occ_input(node, position));
    if (!found.codes)
        stay_in_float(asked, node, "an operand does not come from codes with one scale");
    return found;
}
