#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void one_hot_encoder(occ_node *node) {
    occ_value *x = occ_input(node, 0),
              *categories = list_attribute(node, "cats_int64s", "cats_strings");
    if (occ_type_of(x) != OCC_STRING)
        x = occ_converted(node, x, OCC_INT64);
    occ_index at = occ_index_over(node, occ_shape_of(x)),
              category = occ_index_over(node, occ_shape_of(categories));
    occ_expr *position = occ_load(positions_in(node, categories, x), at);
    position = flag_attribute(node, "zeros") ? occ_cast(position, OCC_SIZE)
                                             : occ_checked(position, occ_count(categories));
    occ_set_output(node, 0,
                   occ_formula(node, occ_join(at, category),
                               occ_cast(occ_equal(position, category.at[0]), OCC_FLOAT)));
}

OCC_PLUGIN({.schema = &ml_OneHotEncoder, .since = 1, .define = one_hot_encoder})
