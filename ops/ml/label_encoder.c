#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void number_classes(occ_node *node) {
    occ_value *classes = list_attribute(node, "classes_strings");
    occ_set_output(
        node, 0,
        translated(node, occ_input(node, 0), classes, counting_to(node, occ_count(classes))));
}

static occ_expr *default_value(occ_node *node, occ_type type) {
    occ_value *given = occ_attr_constant(node, "default_tensor");
    if (given && occ_type_of(given) != type)
        occ_refuse(node, "default_tensor must be %s like the values, but is %s",
                   occ_type_name(type), occ_type_name(occ_type_of(given)));
    return given ? occ_scalar(node, given) : default_of_type(node, type);
}

static void label_encoder(occ_node *node) {
    occ_value *keys =
                  list_attribute(node, "keys_floats", "keys_int64s", "keys_strings", "keys_tensor"),
              *values = list_attribute(node, "values_floats", "values_int64s", "values_strings",
                                       "values_tensor");
    occ_set_output(node, 0,
                   looked_up(node, occ_input(node, 0), keys, values,
                             default_value(node, occ_type_of(values))));
}

OCC_PLUGIN({.schema = &ml_LabelEncoder, .since = 1, .define = number_classes},
           {.schema = &ml_LabelEncoder, .since = 2, .define = label_encoder})
