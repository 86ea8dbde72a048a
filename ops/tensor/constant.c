#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void constant(occ_node *node) {
    static const char *const forms[] = {"value",        "sparse_value", "value_float",
                                        "value_floats", "value_int",    "value_ints",
                                        "value_string", "value_strings"};
    int given = 0;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (occ_has_attr(node, forms[i])) {
            occ_set_output(node, 0, occ_attr_constant(node, forms[i]));
            given++;
        }
    }
    if (given != 1)
        occ_refuse(node, "exactly one attribute must give the value, but %d do", given);
}

OCC_PLUGIN({.schema = &onnx_Constant, .since = 1, .define = constant})
