#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void lrn(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int64_t size = occ_attr_int(node, "size");
    if (size < 1 || size > INT32_MAX)
        occ_refuse(node, "size is %lld, but must be from 1 to %d", (long long)size, INT32_MAX);
    occ_expr *channels = occ_dim(x, 1);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *first = occ_max(occ_plus(at.at[1], -((size - 1) / 2)), occ_size(node, 0));
    occ_expr *end = occ_min(occ_plus(at.at[1], size / 2 + 1), channels);
    occ_index over = occ_index_over(node, OCC_AXES(occ_sub(end, first)));
    occ_expr *near = occ_load(x, occ_with(at, 1, occ_add(first, over.at[0])));
    occ_expr *energy = occ_mul(occ_sum(over, occ_mul(near, near)),
                               occ_like(near, occ_attr_float(node, "alpha") / (double)size));
    occ_expr *base = occ_add(energy, occ_like(near, occ_attr_float(node, "bias")));
    occ_expr *divisor = occ_binary(OCC_POW, base, occ_like(near, occ_attr_float(node, "beta")));
    occ_set_output(node, 0, occ_formula(node, at, occ_div(occ_load(x, at), divisor)));
}

OCC_PLUGIN({.schema = &onnx_LRN, .since = 1, .define = lrn})
