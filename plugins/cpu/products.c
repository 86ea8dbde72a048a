/* Products of floats. */
#include "products.h"

#include <onnxcc/memory.h>

#include "fusions.h"
#include "gemm.h"
#include "gemv.h"
#include "narrow.h"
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

/* A tied embedding is the same matrix, with a row for each column. */
static void offer_as_table(occ_node *node, occ_value *b, occ_value *packed) {
    if (occ_rank(b) != 2 || occ_type_of(b) != OCC_FLOAT || !occ_is_constant(b))
        return;
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(b, 1), occ_dim(b, 0)));
    occ_expr *place = place_in_panels(node, at.at[1], at.at[0], occ_estimate(occ_dim(b, 0)),
                                      rounded_up(occ_estimate(occ_dim(b, 1)), lanes_of(node)));
    occ_offer_copy(at, occ_load(b, OCC_AXES(at.at[1], at.at[0])),
                   occ_load(packed, OCC_AXES(place)));
}

occ_value *matrix_product(occ_node *node, occ_shape batches, const weighted_sum *sum) {
    occ_value *rounded = multiply_in_bfloat(node, sum);
    if (rounded)
        return rounded;
    occ_value *a = as_float(node, sum->x), *b = sum->w, *bias = sum->bias;
    occ_expr *rows = occ_dim(a, -2), *columns = occ_dim(b, -1);
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_join(batches, OCC_AXES(rows, columns)));
    occ_index batch = occ_index_over(node, batches);
    occ_arg *shape = occ_pass_struct(
        node, gemm_shape, OCC_MEMBER(gemm_shape, rows, rows),
        OCC_MEMBER(gemm_shape, depth, occ_dim(b, -2)), OCC_MEMBER(gemm_shape, columns, columns),
        OCC_MEMBER(gemm_shape, a_step, occ_stride(a, occ_rank(a) - 2)),
        OCC_MEMBER(gemm_shape, low, occ_real(node, OCC_FLOAT, sum->result.low)),
        OCC_MEMBER(gemm_shape, high, occ_real(node, OCC_FLOAT, sum->result.high)));
    /* Few rows take as long as several, since they wait for the weights. */
    double work = work_for(y, occ_estimate(occ_dim(b, -2))) * (occ_estimate(rows) < 4 ? 16 : 1);
    if (sum->narrow.stored) {
        narrow_operands w = narrow_matrix_operands(node, &sum->narrow, rows);
        call_in_parts(node, work, batch, &narrow_gemm_kernel, occ_writes(y),
                      occ_reads_rows(a, batch), w.codes, w.scales, w.zeros,
                      occ_reads(as_float(node, bias)), w.scratch, w.shape, shape,
                      occ_pass_epilogue(y, columns));
        return y;
    }
    occ_value *packed = packed_matrices(node, as_float(node, b));
    offer_as_table(node, b, packed);
    call_in_parts(node, work, batch, kernel_for(rows), occ_writes_at(y, batch),
                  occ_reads_rows(a, batch_place(node, a, 2, batch)),
                  occ_reads_at(packed, batch_place(node, b, 2, batch)),
                  occ_reads(as_float(node, bias)), shape, occ_pass_epilogue(y, columns));
    return y;
}

void fuse_product(occ_node *node) {
    weighted_sum sum = product_layer_of(node).sum;
    occ_value *y = occ_output(node, 0);
    if (is_of_codes(&sum) || occ_rank(sum.w) == 1)
        return;
    occ_shape batches = {0};
    if (occ_rank(sum.w) > 2)
        batches = occ_part(occ_shape_of(y), 0, occ_rank(y) - (occ_rank(sum.x) == 1 ? 1 : 2));
    /* With one matrix of weights, the batches are just more rows. */
    if (occ_rank(sum.x) == 1 || (occ_rank(sum.w) == 2 && occ_rank(sum.x) > 2))
        sum.x = occ_reshaped(node, sum.x, OCC_AXES(row_count(node, sum.x), occ_dim(sum.x, -1)));
    sum.narrow = if_worth_keeping(sum.narrow);
    if (suits_kernel(node, occ_dim(sum.x, -2), sum.w))
        replace_with_result(node, y, matrix_product(node, batches, &sum));
}
