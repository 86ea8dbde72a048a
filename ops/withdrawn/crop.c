#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static occ_ints sizes_in(occ_node *node, const char *name, int count) {
    occ_ints list = occ_attr_ints(node, name);
    if (list.count && list.count != count)
        occ_refuse(node, "%s must have %d entries, but has %d", name, count, list.count);
    for (int i = 0; i < list.count; i++)
        if (list.at[i] < 0 || list.at[i] > INT32_MAX)
            occ_refuse(node, "each entry of %s must be from 0 to 2^31 - 1", name);
    return list;
}

/* `border` is left, top, right and bottom. `scale`, a height and a width, overrides the last two.
 */
static void crop(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_rank(node, "the input", x, 4);
    occ_ints border = sizes_in(node, "border", 4), scale = sizes_in(node, "scale", 2);
    occ_shape shape = occ_shape_of(x);
    int64_t starts[4] = {0};
    for (int axis = 2; axis < 4; axis++) {
        starts[axis] = border.count ? border.at[3 - axis] : 0;
        int64_t end = border.count ? border.at[5 - axis] : 0;
        int64_t needed = starts[axis] + (scale.count ? scale.at[axis - 2] : end);
        occ_require(node, occ_less_equal(occ_size(node, needed), shape.at[axis]),
                    "the crop needs a %s of at least %lld, but the input is %s",
                    axis == 2 ? "height" : "width", (long long)needed, occ_describe(x));
        shape.at[axis] = scale.count
                             ? occ_size(node, scale.at[axis - 2])
                             : occ_max(occ_plus(shape.at[axis], -needed), occ_size(node, 0));
    }
    occ_index at = occ_index_over(node, shape), from = at;
    for (int axis = 2; axis < 4; axis++)
        from.at[axis] = occ_plus(at.at[axis], starts[axis]);
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, from)));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("Crop", "<border?: ints, scale?: ints>" FLOAT_TO_FLOAT),
            .since = 1,
            .define = crop})
