#include <onnxcc/kit/cumulative.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>

/* Assigns either the first total along the axis, or all the others. */
static void assign_totals(occ_node *node, occ_value *y, occ_value *x, running_total how,
                          bool is_first) {
    occ_shape part = occ_shape_of(x);
    for (int axis = 0; axis < part.rank; axis++) {
        occ_expr *size = part.at[axis], *first = occ_min(size, occ_like(size, 1));
        part.at[axis] =
            occ_select(occ_equals(how.axis, axis), is_first ? first : occ_sub(size, first), size);
    }
    occ_index loops = occ_index_over(node, part), at = loops, previous = loops;
    for (int axis = 0; axis < loops.rank; axis++) {
        occ_expr *is_along = occ_equals(how.axis, axis);
        occ_expr *position = occ_plus(loops.at[axis], is_first ? 0 : 1);
        if (how.reverse)
            position = occ_sub(occ_plus(occ_dim(x, axis), -1), position);
        at.at[axis] = occ_select(is_along, position, loops.at[axis]);
        previous.at[axis] =
            occ_select(is_along, occ_plus(position, how.reverse ? 1 : -1), loops.at[axis]);
    }
    occ_expr *total;
    if (is_first)
        total = how.exclusive ? occ_real(node, occ_type_of(x), how.identity) : occ_load(x, at);
    else
        total = how.combine(occ_load(y, previous), occ_load(x, how.exclusive ? previous : at));
    occ_assign(node, loops, y, at, total);
}

occ_value *running_totals(occ_node *node, occ_value *x, running_total how) {
    x = widened(node, x);
    occ_value *y = occ_tensor(node, occ_type_of(x), occ_shape_of(x));
    assign_totals(node, y, x, how, true);
    assign_totals(node, y, x, how, false);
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
