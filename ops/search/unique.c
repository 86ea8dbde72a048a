/* Sorts the slices, so that equal ones form runs, each led by its first occurrence. */
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/cumulative.h>
#include <onnxcc/kit/pairs.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/plugin.h>

static occ_expr *entry(occ_value *list, occ_expr *position) {
    return occ_load(list, OCC_AXES(position));
}

static occ_expr *variable_over(occ_node *node, occ_expr *length) {
    return occ_index_over(node, OCC_AXES(length)).at[0];
}

/* One row for each slice. */
static occ_value *keys_of(occ_node *node, occ_value *x, int axis) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_index loops = occ_join(OCC_AXES(at.at[axis]),
                               occ_join(occ_part(at, 0, axis), occ_part(at, axis + 1, at.rank)));
    occ_value *keys = occ_formula(node, loops, sort_key(occ_load(x, at)));
    occ_expr *width = occ_product(node, occ_part(occ_shape_of(keys), 1, at.rank));
    return occ_reshaped(node, keys, OCC_AXES(occ_dim(x, axis), width));
}

/* Whether each place in `order` starts a run. */
static occ_value *run_starts(occ_node *node, occ_value *keys, occ_value *order) {
    occ_expr *i = variable_over(node, occ_dim(keys, 0)), *j = variable_over(node, occ_dim(keys, 1));
    occ_expr *same = occ_equal(occ_load(keys, OCC_AXES(entry(order, i), j)),
                               occ_load(keys, OCC_AXES(entry(order, occ_plus(i, -1)), j)));
    return occ_formula(node, OCC_AXES(i),
                       occ_select(occ_equals(i, 0), occ_integer(node, OCC_BOOL, 1),
                                  occ_reduce(OCC_OR, OCC_AXES(j), occ_not(same))));
}

/* The runs in the order of the output. */
static occ_value *order_of_runs(occ_node *node, occ_value *order, occ_value *starts) {
    occ_expr *count = occ_dim(starts, 0), *run = variable_over(node, count);
    if (flag_attribute(node, "sorted"))
        return occ_formula(node, OCC_AXES(run), run);
    occ_index each = OCC_AXES(run, variable_over(node, occ_size(node, 1)));
    return least_positions(node, occ_formula(node, each, entry(order, entry(starts, run))), count);
}

static occ_value *inverse_of(occ_node *node, occ_value *permutation) {
    occ_value *inverse = occ_tensor(node, OCC_INT64, occ_shape_of(permutation));
    occ_expr *i = variable_over(node, occ_dim(permutation, 0));
    occ_assign(node, OCC_AXES(i), inverse, OCC_AXES(occ_cast(entry(permutation, i), OCC_SIZE)), i);
    return inverse;
}

/* For each slice, the place of its run in the output. */
static occ_value *places_in_output(occ_node *node, occ_value *order, occ_value *is_start,
                                   occ_value *runs) {
    running_total counting = {.axis = occ_size(node, 0), .combine = occ_add};
    occ_value *begun = running_totals(node, occ_converted(node, is_start, OCC_INT64), counting);
    occ_expr *slice = variable_over(node, occ_dim(order, 0));
    occ_expr *run = occ_plus(entry(begun, entry(inverse_of(node, order), slice)), -1);
    return occ_formula(node, OCC_AXES(slice), entry(inverse_of(node, runs), run));
}

static occ_value *run_lengths(occ_node *node, occ_value *starts, occ_value *runs,
                              occ_expr *slices) {
    occ_expr *i = variable_over(node, occ_dim(runs, 0)), *run = occ_cast(entry(runs, i), OCC_SIZE);
    occ_expr *end = occ_select(occ_less(occ_plus(run, 1), occ_dim(runs, 0)),
                               entry(starts, occ_plus(run, 1)), occ_cast(slices, OCC_INT64));
    return occ_formula(node, OCC_AXES(i), occ_sub(end, entry(starts, run)));
}

static void unique(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    if (!occ_has_attr(node, "axis"))
        x = occ_reshaped(node, x, OCC_AXES(occ_count(x)));
    int axis = occ_axis(node, "axis", occ_attr_int_or(node, "axis", 0), occ_rank(x));
    occ_value *keys = keys_of(node, holds_complex(x) ? as_pairs(node, x) : x, axis),
              *order = least_positions(node, keys, occ_dim(x, axis));
    occ_value *is_start = run_starts(node, keys, order), *starts = true_positions(node, is_start);
    occ_value *runs = order_of_runs(node, order, starts);

    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), axis, occ_dim(runs, 0)));
    occ_expr *first = entry(order, entry(starts, entry(runs, at.at[axis])));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(x, occ_with(at, axis, first))));
    occ_set_output(node, 1, occ_formula(node, OCC_AXES(at.at[axis]), first));
    occ_set_output(node, 2, places_in_output(node, order, is_start, runs));
    occ_set_output(node, 3, run_lengths(node, starts, runs, occ_dim(x, axis)));
}

OCC_PLUGIN({.schema = &onnx_Unique, .since = 11, .define = unique})
