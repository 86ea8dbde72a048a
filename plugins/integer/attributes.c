/* The attributes of the internal operators, as text and back. */
#include "integer.h"

const char *window_attributes(occ_node *node) {
    static const char *const numbers[] = {"ceil_mode", "count_include_pad", "group"};
    static const char *const lists[] = {"dilations", "kernel_shape", "pads", "strides"};
    const char *text =
        occ_has_attr(node, "auto_pad")
            ? occ_format(node, "auto_pad = \"%s\", ", occ_attr_string(node, "auto_pad"))
            : "";
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (occ_has_attr(node, numbers[i]))
            text = occ_format(node, "%s%s = %lld, ", text, numbers[i],
                              (long long)occ_attr_int(node, numbers[i]));
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        occ_ints list = occ_attr_ints(node, lists[i]);
        for (int j = 0; j < list.count; j++)
            text = occ_format(node, "%s%s%s%lld%s", text, j ? "" : lists[i], j ? "" : " = [",
                              (long long)list.at[j], j + 1 < list.count ? ", " : "], ");
    }
    return text;
}

const char *result_attributes(occ_node *node, request asked) {
    return occ_format(node, "to = %d, y_zero = %d, low = %d, high = %d", (int)asked.coding.type,
                      asked.coding.zero_point, asked.low, asked.high);
}

request requested_of(occ_node *node) {
    occ_coding coding = {occ_attr_type(node, "to"), 1, (int)occ_attr_int(node, "y_zero")};
    return (request){node, coding, (int)occ_attr_int(node, "low"), (int)occ_attr_int(node, "high"),
                     0};
}
