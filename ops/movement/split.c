#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* With no sizes given the parts are equal, except that from opset 18 the last may be smaller. */
static occ_expr *even_part(occ_node *node, occ_expr *whole, int position) {
    int count = occ_output_count(node);
    occ_expr *part = occ_ceil_div(whole, occ_size(node, count));
    if (!occ_has_attr(node, "num_outputs"))
        return part;
    if (occ_attr_int(node, "num_outputs") != count)
        occ_refuse(node, "num_outputs is %lld, but the node has %d",
                   (long long)occ_attr_int(node, "num_outputs"), count);
    return occ_clamp(occ_sub(whole, occ_times(part, position)), occ_size(node, 0), part);
}

static void split(occ_node *node) {
    occ_value *x = occ_input(node, 0), *given = attribute_or_input(node, "split", 1);
    int axis = occ_axis(node, "axis", occ_attr_int_or(node, "axis", 0), occ_rank(x)),
        count = occ_output_count(node);
    if (occ_opset(node) >= 18 && !given != occ_has_attr(node, "num_outputs"))
        occ_refuse(node, "exactly one of split and num_outputs must be given");
    check_rank(node, "split", given, 1);
    if (given && occ_length(node, given) != count)
        occ_refuse(node, "split has %s, but the node has %s",
                   occ_plural(node, occ_length(node, given), "value", "values"),
                   occ_plural(node, count, "output", "outputs"));
    occ_expr *whole = occ_dim(x, axis), *start = occ_size(node, 0);
    for (int i = 0; i < count; i++) {
        occ_expr *size =
            occ_bounded(node, given ? occ_element(given, i) : even_part(node, whole, i), whole);
        occ_expr *end = occ_add(start, size);
        occ_require(node, i + 1 < count ? occ_less_equal(end, whole) : occ_equal(end, whole),
                    "its parts do not add up to the %s of axis %d of input %s", occ_show(whole),
                    axis, occ_describe(x));
        occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, size));
        occ_set_output(
            node, i,
            occ_formula(node, at, occ_load(x, occ_with(at, axis, occ_add(start, at.at[axis])))));
        start = end;
    }
}

OCC_PLUGIN({.schema = &onnx_Split, .since = 1, .define = split})
