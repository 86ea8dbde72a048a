#include <onnxcc/derivative.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void gradient(occ_node *node) {
    occ_strings xs = occ_attr_strings(node, "xs"), zs = occ_attr_strings(node, "zs");
    int count = xs.count + zs.count;
    if (occ_input_count(node) != count || occ_output_count(node) > xs.count)
        occ_refuse(node,
                   "xs and zs call for %d inputs and at most %d outputs, but there are %d and %d",
                   count, xs.count, occ_input_count(node), occ_output_count(node));
    const char **names = occ_allocate(node, (size_t)count, sizeof(const char *));
    occ_value **values = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++) {
        names[i] = i < xs.count ? xs.at[i] : zs.at[i - xs.count];
        if (!occ_input(node, i))
            occ_refuse(node, "input %d is omitted, but each name in xs and zs needs a value", i);
        values[i] = i < xs.count ? occ_variable(node, occ_input(node, i)) : occ_input(node, i);
    }
    occ_value *y =
        occ_define_again(node, occ_attr_string(node, "y"), (occ_strings){count, names}, values);
    occ_value **derivatives = occ_allocate(node, (size_t)xs.count, sizeof(occ_value *));
    occ_differentiate(node, y, xs.count, values, derivatives);
    for (int i = 0; i < xs.count; i++)
        occ_set_output(node, i, derivatives[i]);
}

OCC_PLUGIN({.schema = &training_Gradient, .since = 1, .define = gradient})
