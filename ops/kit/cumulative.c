#include <onnxcc/kit/cumulative.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>

occ_value *running_totals(occ_node *node, occ_value *x, running_total how) {
    x = widened(node, x);
    occ_value *y = occ_tensor(node, occ_type_of(x), occ_shape_of(x));
    occ_index loops = occ_index_over(node, occ_shape_of(x)), at = loops, previous = loops;
    for (int axis = 0; axis < loops.rank; axis++) {
        occ_expr *is_along = occ_equals(how.axis, axis);
        if (how.reverse)
            at.at[axis] = occ_select(is_along, occ_sub(occ_plus(occ_dim(x, axis), -1), at.at[axis]),
                                     at.at[axis]);
        previous.at[axis] =
            occ_select(is_along, occ_plus(at.at[axis], how.reverse ? 1 : -1), at.at[axis]);
    }
    occ_expr *next = occ_load(x, how.exclusive ? previous : at);
    occ_expr *is_first = occ_equals(occ_pick(how.axis, loops.rank, loops.at), 0);
    occ_assign(node, loops, y, at,
               occ_select(is_first, how.exclusive ? occ_like(next, how.identity) : next,
                          how.combine(occ_load(y, previous), next)));
    return y;
}

void define_cumulative(occ_node *node, occ_expr *(*combine)(occ_expr *, occ_expr *),
                       double identity) {
    occ_value *x = occ_input(node, 0);
    check_least_rank(node, "x", x, 1);
    occ_expr *given = scalar_operand(node, "axis", occ_input(node, 1)),
             *rank = occ_size(node, occ_rank(x));
    running_total how = {occ_from_end(given, rank), combine, identity,
                         flag_attribute(node, "exclusive"), flag_attribute(node, "reverse")};
    occ_require(node, occ_within(how.axis, rank), "axis is %s, but must be from %d to %d",
                occ_show(given), -occ_rank(x), occ_rank(x) - 1);
    set_rounded_output(node, 0, running_totals(node, x, how));
}
