#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void transpose(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_ints perm = occ_attr_ints(node, "perm");
    int rank = occ_rank(x), order[OCC_MAX_RANK];
    if (perm.count > 0 && perm.count != rank)
        occ_refuse(node, "perm has %s, but input %s has %s",
                   occ_plural(node, perm.count, "value", "values"), occ_describe(x),
                   occ_plural(node, rank, "axis", "axes"));
    bool is_used[OCC_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        int64_t from = perm.count ? perm.at[axis] : rank - 1 - axis;
        if (from < 0 || from >= rank || is_used[from])
            occ_refuse(node,
                       "perm must list each axis from 0 to %d once, but has %lld at position %d",
                       rank - 1, (long long)from, axis);
        is_used[from] = true;
        order[axis] = (int)from;
    }
    occ_set_output(node, 0, occ_transposed(node, x, order));
}

OCC_PLUGIN({.schema = &onnx_Transpose, .since = 1, .define = transpose})
