#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void category_mapper(occ_node *node) {
    occ_value *x = occ_input(node, 0), *strings = list_attribute(node, "cats_strings"),
              *numbers = list_attribute(node, "cats_int64s");
    occ_set_output(node, 0, translated(node, x, strings, numbers));
}

OCC_PLUGIN({.schema = &ml_CategoryMapper, .since = 1, .define = category_mapper})
