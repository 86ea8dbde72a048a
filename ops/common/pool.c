#include "common/pool.h"

pool pool_over(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    pool each = {.shape = pool_window(node, x)};
    each.at = occ_index_over(node, occ_join(occ_part(occ_shape_of(x), 0, 2), each.shape.output));
    each.taps = taps_inside(node, &each.shape, occ_part(each.at, 2, each.at.rank));
    each.element = occ_load(x, occ_join(occ_part(each.at, 0, 2), each.taps.source));
    return each;
}

reduction whole_image(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    if (occ_rank(x) < 2)
        occ_refuse(node, "input %s needs a batch axis and a channel axis", occ_describe(x));
    return reduction_of(node, x, axis_range(node, 2, occ_rank(x), occ_rank(x)));
}

occ_expr *lp_norm(occ_node *node, occ_index over, occ_expr *element) {
    double order =
        occ_opset(node) < 2 ? occ_attr_float(node, "p") : (double)occ_attr_int(node, "p");
    if (!(order > 0))
        occ_refuse(node, "p is %g, but must be above 0", order);
    return norm_of_order(over, element, order);
}
