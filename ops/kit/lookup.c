#include <onnxcc/kit/lookup.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/search.h>

#include "lookup_kernel.h"

occ_value *one_list_of(occ_node *node, int count, const char *const names[]) {
    occ_value *found = NULL;
    const char *choices = names[0];
    int given = 0;
    for (int i = 0; i < count; i++) {
        occ_value *list = occ_attr_constant(node, names[i]);
        check_rank(node, names[i], list, 1);
        if (list && !occ_is(occ_count(list), 0))
            found = list, given++;
        if (i > 0)
            choices = occ_format(node, "%s, %s", choices, names[i]);
    }
    if (given != 1)
        occ_refuse(node, "exactly one of the attributes %s must have values, but %d do", choices,
                   given);
    return found;
}

static occ_value *sort_keys(occ_node *node, occ_value *x) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    return occ_formula(node, at, sort_key(occ_load(x, at)));
}

occ_value *positions_in(occ_node *node, occ_value *keys, occ_value *x) {
    if (occ_type_of(keys) != occ_type_of(x))
        occ_refuse(node, "the keys are of type %s, which does not suit %s",
                   occ_type_name(occ_type_of(keys)), occ_describe(x));
    occ_expr *size = occ_count(keys);
    keys = occ_reshaped(node, sort_keys(node, keys), OCC_AXES(size, occ_size(node, 1)));
    occ_value *positions = occ_tensor(node, OCC_INT64, occ_shape_of(x));
    occ_call(node,
             occ_type_of(x) == OCC_STRING ? &occ_find_strings_kernel : &occ_find_numbers_kernel,
             occ_writes(positions), occ_reads(sort_keys(node, x)), occ_pass(occ_count(x)),
             occ_reads(keys), occ_reads(least_positions(node, keys, size)), occ_pass(size));
    return positions;
}

occ_value *looked_up(occ_node *node, occ_value *x, occ_value *keys, occ_value *values,
                     occ_expr *fallback) {
    occ_require(node, occ_equal(occ_count(keys), occ_count(values)),
                "each key needs one value, but there are %s keys and %s values",
                occ_show(occ_count(keys)), occ_show(occ_count(values)));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *position = occ_cast(occ_load(positions_in(node, keys, x), at), OCC_SIZE);
    return occ_formula(node, at,
                       occ_select(occ_less(position, occ_size(node, 0)), fallback,
                                  occ_load(values, OCC_AXES(position))));
}

occ_value *counting_to(occ_node *node, occ_expr *end) {
    occ_index at = occ_index_over(node, OCC_AXES(end));
    return occ_formula(node, at, occ_cast(at.at[0], OCC_INT64));
}

occ_expr *default_of_type(occ_node *node, occ_type type) {
    if (type == OCC_STRING)
        return occ_string(node, occ_attr_string(node, "default_string"));
    return occ_is_float(type) ? occ_real(node, type, occ_attr_float(node, "default_float"))
                              : occ_integer(node, type, occ_attr_int(node, "default_int64"));
}

occ_value *translated(occ_node *node, occ_value *x, occ_value *strings, occ_value *numbers) {
    bool is_text = occ_type_of(x) == OCC_STRING;
    occ_value *keys = is_text ? strings : numbers, *values = is_text ? numbers : strings;
    return looked_up(node, x, keys, values, default_of_type(node, occ_type_of(values)));
}
