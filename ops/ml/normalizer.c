#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

static occ_value *row_norms(occ_node *node, occ_value *x) {
    enum { MAX, L1, L2 };
    int norm = occ_attr_choice(node, "norm", "MAX|L1|L2");
    occ_index row = occ_index_over(node, OCC_AXES(occ_dim(x, 0))),
              column = occ_index_over(node, OCC_AXES(occ_dim(x, 1)));
    occ_expr *each = occ_load(x, occ_join(row, column));
    return occ_formula(node, row,
                       norm == MAX  ? occ_reduce(OCC_MAX, column, each)
                       : norm == L1 ? occ_sum(column, occ_abs(each))
                                    : occ_sqrt(occ_sum(column, occ_mul(each, each))));
}

static void normalizer(occ_node *node) {
    occ_value *x = feature_rows(node, 0, OCC_FLOAT);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *norm = occ_load(row_norms(node, x), OCC_AXES(at.at[0]));
    occ_expr *divisor = occ_select(occ_equals(norm, 0), occ_like(norm, 1), norm);
    occ_value *y = occ_formula(node, at, occ_div(occ_load(x, at), divisor));
    occ_set_output(node, 0, occ_reshaped(node, y, occ_shape_of(occ_input(node, 0))));
}

OCC_PLUGIN({.schema = &ml_Normalizer, .since = 1, .define = normalizer})
