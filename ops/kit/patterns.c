#include <onnxcc/kit/patterns.h>

#include <math.h>

#include <onnxcc/fusion.h>

bool flips_matrix(occ_node *node) {
    if (!occ_is_op(node, "Transpose") || occ_rank(occ_input(node, 0)) != 2)
        return false;
    occ_ints order = occ_attr_ints(node, "perm");
    return order.count == 0 || order.at[0] == 1;
}

/* Before opset 11, the bounds were attributes. */
static bool read_bound(occ_node *clip, int position, const char *name, double *bound) {
    *bound = occ_attr_float_or(clip, name, *bound);
    occ_value *given = occ_input(clip, position);
    return (!given || occ_known_real(occ_element(given, 0), bound)) && !isnan(*bound);
}

bool read_clip_bounds(occ_node *clip, double *low, double *high) {
    return read_bound(clip, 1, "min", low) && read_bound(clip, 2, "max", high);
}
