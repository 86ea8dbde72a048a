#include <onnxcc/kit/text.h>

#include <onnxcc/kit/text_kernel.h>

#include "numerals_kernel.h"

occ_expr *text_bytes(occ_node *node, occ_value *x) {
    occ_value *total = occ_tensor(node, OCC_INT64, (occ_shape){0});
    occ_call(node, &occ_count_bytes_kernel, occ_writes(total), occ_reads(x),
             occ_pass(occ_count(x)));
    return occ_max(occ_cast(occ_load(total, (occ_index){0}), OCC_SIZE), occ_size(node, 0));
}

static occ_type widest_of_kind(occ_type type) {
    return !occ_is_integer(type) ? OCC_DOUBLE : type == OCC_UINT64 ? OCC_UINT64 : OCC_INT64;
}

occ_value *numbers_as_text(occ_node *node, occ_value *x) {
    occ_type type = widest_of_kind(occ_type_of(x));
    x = occ_converted(node, x, type);
    occ_value *y = occ_tensor(node, OCC_STRING, occ_shape_of(x));
    occ_call(node, &occ_write_numbers_kernel, occ_writes(y),
             occ_text_room(node, occ_times(occ_count(x), OCC_NUMERAL_BYTES)),
             occ_reads(type == OCC_DOUBLE ? x : NULL), occ_reads(type == OCC_INT64 ? x : NULL),
             occ_reads(type == OCC_UINT64 ? x : NULL), occ_pass(occ_count(x)));
    return y;
}

occ_value *text_as_numbers(occ_node *node, occ_value *x, occ_type type) {
    bool is_whole = occ_is_integer(type);
    occ_value *y = occ_tensor(node, is_whole ? OCC_UINT64 : OCC_DOUBLE, occ_shape_of(x));
    occ_value *are_numbers = occ_tensor(node, OCC_BOOL, (occ_shape){0});
    occ_call(node, &occ_read_numbers_kernel, occ_writes(are_numbers),
             occ_writes(is_whole ? NULL : y), occ_writes(is_whole ? y : NULL), occ_reads(x),
             occ_pass(occ_count(x)));
    occ_require(node, occ_load(are_numbers, (occ_index){0}),
                "%s holds a string that is not a number", occ_describe(x));
    return occ_converted(node, y, widest_of_kind(type));
}
