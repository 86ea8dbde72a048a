#include <onnxcc/plugin.h>

#include "schemas.h"

static occ_shape batch_of(const occ_value *x) {
    return occ_part(occ_shape_of(x), 0, occ_rank(x) - 2);
}

/* A vector has no row or column of its own, and gives the result none. */
static void matmul(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1);
    if (occ_rank(a) == 0 || occ_rank(b) == 0)
        occ_refuse(node, "the inputs %s and %s must each have an axis", occ_describe(a),
                   occ_describe(b));
    bool has_rows = occ_rank(a) > 1, has_columns = occ_rank(b) > 1;
    occ_expr *depth =
        occ_same(node, occ_dim(a, -1), occ_dim(b, has_columns ? -2 : -1),
                 "the columns of %s do not match the rows of %s", occ_describe(a), occ_describe(b));
    occ_index batch = occ_index_over(node, occ_broadcast_shapes(node, batch_of(a), batch_of(b)));
    occ_index row = occ_index_over(node, has_rows ? OCC_AXES(occ_dim(a, -2)) : (occ_shape){0});
    occ_index column =
        occ_index_over(node, has_columns ? OCC_AXES(occ_dim(b, -1)) : (occ_shape){0});
    occ_index inner = occ_index_over(node, OCC_AXES(depth));

    occ_index in_a = occ_join(occ_stretched(batch_of(a), batch), occ_join(row, inner));
    occ_index in_b = occ_join(occ_stretched(batch_of(b), batch), occ_join(inner, column));
    occ_expr *sum = occ_sum(inner, occ_mul(occ_load(a, in_a), occ_load(b, in_b)));
    occ_set_output(node, 0, occ_formula(node, occ_join(batch, occ_join(row, column)), sum));
}

OCC_PLUGIN({.schema = &onnx_MatMul, .since = 1, .define = matmul})
