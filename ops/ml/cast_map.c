#include <onnxcc/compound.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>

static occ_value *in_key_order(occ_node *node, occ_value *keys, occ_value *values) {
    occ_value *column = occ_reshaped(node, keys, OCC_AXES(occ_count(keys), occ_size(node, 1)));
    return occ_build(node, "Gather", 13, values, least_positions(node, column, occ_count(keys)));
}

static void cast_map(occ_node *node) {
    static const occ_type types[] = {OCC_FLOAT, OCC_STRING, OCC_INT64};
    occ_type type = types[occ_attr_choice(node, "cast_to", "TO_FLOAT|TO_STRING|TO_INT64")];
    occ_value *map = occ_input(node, 0), *keys = occ_map_keys(map);
    occ_value *values =
        occ_build(node, occ_format(node, "Cast<to = %d>", type), 13, occ_map_values(map));
    if (occ_attr_choice(node, "map_form", "DENSE|SPARSE"))
        values =
            looked_up(node, counting_to(node, size_attribute(node, "max_map", 1)), keys, values,
                      type == OCC_STRING ? occ_string(node, "0") : occ_integer(node, type, 0));
    else
        values = in_key_order(node, keys, values);
    occ_set_output(node, 0,
                   occ_reshaped(node, values, OCC_AXES(occ_size(node, 1), occ_count(values))));
}

OCC_PLUGIN({.schema = &ml_CastMap, .since = 1, .define = cast_map})
