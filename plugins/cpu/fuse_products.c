/* Gemm and MatMul. */
#include "fusions.h"
#include "gemm.h"
#include "gemv.h"
#include "narrow.h"
#include "neighbours.h"
#include "products.h"
#include "tuning.h"

static const occ_kernel *kernel_for(occ_expr *rows) {
    if (!occ_known_int(rows, NULL))
        return &gemm_or_gemv_kernel;
    return occ_is(rows, 1) ? &gemv_kernel : &gemm_kernel;
}

/* Packing at run time needs several rows to repay it, and each call some work. */
static bool suits_kernel(occ_node *node, occ_expr *rows, occ_value *b) {
    if (!occ_is_constant(b) && occ_is(occ_less(rows, occ_size(node, 3)), 1))
        return false;
    /* A single column would be padded to a whole vector; its formula is a plain dot product. */
    if (occ_is(occ_dim(b, -1), 1))
        return false;
    occ_expr *each = occ_mul(rows, occ_mul(occ_dim(b, -2), occ_dim(b, -1)));
    if (occ_is(occ_less(each, occ_size(node, 64)), 1))
        return false;
    return repays_kernel(node, occ_output(node, 0), occ_dim(b, -2),
                         occ_is(rows, 1) ? ROW_WORK : TILE_WORK);
}

occ_value *matrix_product(occ_node *node, occ_shape batches, occ_value *a, occ_value *b,
                          narrow_weights narrow, occ_value *bias, clamp bounds) {
    occ_expr *rows = occ_dim(a, -2), *columns = occ_dim(b, -1);
    a = as_float(node, a);
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_join(batches, OCC_AXES(rows, columns)));
    occ_index batch = occ_index_over(node, batches);
    occ_arg *shape = occ_pass_struct(
        node, gemm_shape, OCC_MEMBER(gemm_shape, rows, rows),
        OCC_MEMBER(gemm_shape, depth, occ_dim(b, -2)), OCC_MEMBER(gemm_shape, columns, columns),
        OCC_MEMBER(gemm_shape, a_step, occ_stride(a, occ_rank(a) - 2)),
        OCC_MEMBER(gemm_shape, low, occ_real(node, OCC_FLOAT, bounds.low)),
        OCC_MEMBER(gemm_shape, high, occ_real(node, OCC_FLOAT, bounds.high)));
    /* Few rows take as long as several, since they wait for the weights. */
    double work = work_for(y, occ_estimate(occ_dim(b, -2))) * (occ_estimate(rows) < 4 ? 16 : 1);
    if (narrow.stored) {
        narrow_operands w = narrow_matrix_operands(node, &narrow, rows);
        call_in_parts(node, work, batch, &narrow_gemm_kernel, occ_writes(y),
                      occ_reads_rows(a, batch), w.codes, w.scales, w.zeros,
                      occ_reads(as_float(node, bias)), w.scratch, w.shape, shape,
                      occ_pass_epilogue(y, columns));
        return y;
    }
    occ_value *packed = packed_matrices(node, as_float(node, b));
    call_in_parts(node, work, batch, kernel_for(rows), occ_writes_at(y, batch),
                  occ_reads_rows(a, batch_place(node, a, 2, batch)),
                  occ_reads_at(packed, batch_place(node, b, 2, batch)),
                  occ_reads(as_float(node, bias)), shape, occ_pass_epilogue(y, columns));
    return y;
}

static occ_value *gemm_operand(occ_node *node, int position, const char *transposed) {
    occ_value *x = occ_input(node, position);
    return occ_attr_int(node, transposed) ? occ_transposed(node, x, (const int[]){1, 0}) : x;
}

static occ_value *scaled_sum(occ_node *node, double alpha, occ_value *y, double beta,
                             occ_value *c) {
    occ_index index = occ_index_over(node, occ_shape_of(y));
    occ_expr *sum = occ_load(y, index);
    sum = occ_mul(sum, occ_like(sum, alpha));
    if (c)
        sum = occ_add(sum, occ_mul(occ_load_broadcast(c, index), occ_like(sum, beta)));
    return occ_formula(node, index, sum);
}

void fuse_gemm(occ_node *node) {
    if (occ_rank(occ_input(node, 0)) != 2 || occ_rank(occ_input(node, 1)) != 2)
        return;
    occ_value *a = gemm_operand(node, 0, "transA"), *b = gemm_operand(node, 1, "transB");
    if (!suits_kernel(node, occ_dim(a, 0), b))
        return;
    double alpha = occ_attr_float(node, "alpha"), beta = occ_attr_float(node, "beta");
    occ_value *c = beta == 0 ? NULL : occ_input(node, 2);
    bool is_plain = alpha == 1 && (!c || (beta == 1 && is_row(c, occ_dim(b, 1))));
    clamp bounds = (is_plain ? clamp_after : no_clamp)(occ_output(node, 0));
    narrow_weights narrow = narrow_weights_behind(occ_input(node, 1), occ_attr_int(node, "transB"));
    occ_value *y = matrix_product(node, (occ_shape){0}, a, b, narrow, is_plain ? c : NULL, bounds);
    if (!is_plain)
        y = scaled_sum(node, alpha, y, beta, as_float(node, c));
    replace_with_result(node, bounds.result, y);
}

/* Moves `y` past the addition of a constant row, if one follows, and gives that row. */
static occ_value *take_bias(occ_value **y, occ_expr *columns) {
    occ_node *add = occ_type_of(*y) == OCC_FLOAT ? followed_by(*y, "Add") : NULL;
    occ_value *bias = add ? other_operand(add, *y) : NULL;
    if (!is_row(bias, columns) || !occ_is_constant(bias) || occ_has_attr(add, "axis") ||
        !same_shape(*y, occ_output(add, 0)))
        return NULL;
    *y = occ_output(add, 0);
    return bias;
}

void fuse_matmul(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1), *y = occ_output(node, 0);
    if (occ_rank(b) == 1)
        return;
    occ_expr *columns = occ_dim(b, -1);
    occ_shape batches = {0};
    if (occ_rank(b) == 2) { /* the batches of `a` are just more rows */
        occ_expr *rows = occ_product(node, occ_part(occ_shape_of(a), 0, occ_rank(a) - 1));
        a = occ_reshaped(node, a, OCC_AXES(rows, occ_dim(a, -1)));
    } else {
        batches = occ_part(occ_shape_of(y), 0, occ_rank(y) - (occ_rank(a) == 1 ? 1 : 2));
        if (occ_rank(a) == 1)
            a = occ_reshaped(node, a, OCC_AXES(occ_size(node, 1), occ_dim(a, 0)));
    }
    if (!suits_kernel(node, occ_dim(a, -2), b))
        return;
    occ_value *bias = take_bias(&y, columns);
    clamp bounds = clamp_after(y);
    narrow_weights narrow =
        occ_rank(b) == 2 ? narrow_weights_behind(b, false) : (narrow_weights){0};
    replace_with_result(node, bounds.result,
                        matrix_product(node, batches, a, b, narrow, bias, bounds));
}
