#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_value *matrix(occ_node *node, int position, const char *flag) {
    occ_value *x = occ_input(node, position);
    if (occ_rank(x) != 2)
        occ_refuse(node, "input %s must be a matrix", occ_describe(x));
    return occ_attr_int(node, flag) ? occ_transposed(node, x, (const int[]){1, 0}) : x;
}

/* From opset 29, A may have any rank. Its leading axes are the rows of one product. */
static void gemm_of_rows(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = matrix(node, 1, "transB"), *c = occ_input(node, 2);
    check_least_rank(node, "A", a, 1);
    int rank = occ_rank(a), order[OCC_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = occ_attr_int(node, "transA") && rank > 1 && axis >= rank - 2
                          ? 2 * rank - 3 - axis
                          : axis;
    a = occ_transposed(node, a, order);
    occ_shape shape = occ_with(occ_shape_of(a), -1, occ_dim(b, 1));
    occ_expr *rows = occ_product(node, occ_part(shape, 0, rank - 1));
    if (c)
        occ_require_broadcast(node, c, shape);
    if (c && occ_rank(c) > 1) {
        occ_index at = occ_index_over(node, shape);
        c = occ_reshaped(node, occ_formula(node, at, occ_load_broadcast(c, at)),
                         OCC_AXES(rows, occ_dim(b, 1)));
    }
    a = occ_reshaped(node, a, OCC_AXES(rows, occ_dim(a, -1)));
    occ_set_output(
        node, 0,
        occ_reshaped(node, occ_rebuild(node, "<transA = 0>", a, occ_input(node, 1), c), shape));
}

static void gemm(occ_node *node) {
    if (occ_opset(node) >= 29 && occ_rank(occ_input(node, 0)) != 2) {
        gemm_of_rows(node);
        return;
    }
    occ_value *a = matrix(node, 0, "transA"), *b = matrix(node, 1, "transB"),
              *c = occ_input(node, 2);
    occ_expr *depth =
        occ_same(node, occ_dim(a, 1), occ_dim(b, 0), "%s gives %s columns, but %s gives %s rows",
                 occ_describe(occ_input(node, 0)), occ_show(occ_dim(a, 1)),
                 occ_describe(occ_input(node, 1)), occ_show(occ_dim(b, 0)));
    occ_shape shape = OCC_AXES(occ_dim(a, 0), occ_dim(b, 1));
    occ_index at = occ_index_over(node, shape), inner = occ_index_over(node, OCC_AXES(depth));
    occ_expr *y = occ_sum(inner, occ_mul(occ_load(a, occ_with(at, 1, inner.at[0])),
                                         occ_load(b, occ_with(at, 0, inner.at[0]))));

    double alpha = occ_attr_float(node, "alpha"), beta = occ_attr_float(node, "beta");
    if (alpha != 1 || beta != 1)
        y = occ_mul(as_real(y), occ_like(as_real(y), alpha));
    if (c)
        occ_require_broadcast(node, c, shape);
    if (c && beta != 0)
        y = occ_add(
            y, occ_mul(occ_cast(occ_load_broadcast(c, at), occ_expr_type(y)), occ_like(y, beta)));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, occ_type_of(a))));
}

OCC_PLUGIN({.schema = &onnx_Gemm, .since = 1, .define = gemm})
