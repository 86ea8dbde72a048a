/* MatMul and Gemm of doubles, which no target has vector functions for, as a kernel in plain C. */
#include <onnxcc/plugin.h>

#include "double_products_kernel.h"

/* The size of the kernel's panel, and what a product must have to repay filling it. */
enum { PANEL_ELEMENTS = 8 * 256, FEWEST_ROWS = 4, FEWEST_COLUMNS = 4, LEAST_WORK = 4096 };

static bool repays_kernel(occ_node *node, occ_expr *rows, occ_value *b) {
    if (!occ_target_of(node)->is_large || occ_type_of(b) != OCC_DOUBLE)
        return false;
    int64_t height = occ_estimate(rows), width = occ_estimate(occ_dim(b, -1));
    return height >= FEWEST_ROWS && width >= FEWEST_COLUMNS &&
           (double)height * (double)width * (double)occ_estimate(occ_dim(b, -2)) >= LEAST_WORK;
}

static occ_index batch_in(const occ_value *x, occ_index batch) {
    return occ_stretched(occ_part(occ_shape_of(x), 0, occ_rank(x) - 2), batch);
}

/* Each thread takes a band of the rows. */
static occ_value *product(occ_node *node, occ_shape batches, occ_value *a, occ_value *b) {
    occ_expr *rows = occ_dim(a, -2), *columns = occ_dim(b, -1);
    occ_value *y = occ_tensor(node, OCC_DOUBLE, occ_join(batches, OCC_AXES(rows, columns)));
    occ_index batch = occ_index_over(node, batches), loops = batch;
    occ_expr *first = occ_size(node, 0), *height = rows;
    if (occ_threads(node) > 1) {
        occ_expr *worker = occ_worker(node), *threads = occ_size(node, occ_threads(node));
        loops = occ_join(OCC_AXES(worker), batch);
        first = occ_div(occ_mul(rows, worker), threads);
        height = occ_sub(occ_div(occ_mul(rows, occ_plus(worker, 1)), threads), first);
    }
    occ_call_over(
        node, loops, &occ_double_product_kernel, occ_writes_at(y, occ_join(batch, OCC_AXES(first))),
        occ_reads_at(a, occ_join(batch_in(a, batch), OCC_AXES(first))),
        occ_reads_strided(b, batch_in(b, batch)),
        occ_scratch(node, OCC_DOUBLE, occ_size(node, PANEL_ELEMENTS)), occ_pass(height),
        occ_pass(occ_dim(b, -2)), occ_pass(columns), occ_pass(occ_stride(b, occ_rank(b) - 2)),
        occ_pass(occ_stride(b, occ_rank(b) - 1)));
    return y;
}

static void fuse_matmul(occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1), *y = occ_output(node, 0);
    if (occ_rank(a) < 2 || occ_rank(b) < 2 || !repays_kernel(node, occ_dim(a, -2), b))
        return;
    occ_replace(node, y, product(node, occ_part(occ_shape_of(y), 0, occ_rank(y) - 2), a, b));
}

static occ_value *gemm_operand(occ_node *node, int position, const char *transposed) {
    occ_value *x = occ_input(node, position);
    return occ_attr_int(node, transposed) ? occ_transposed(node, x, (const int[]){1, 0}) : x;
}

static void fuse_gemm(occ_node *node) {
    occ_value *old = occ_output(node, 0), *c = occ_input(node, 2);
    if (occ_type_of(old) != OCC_DOUBLE || occ_rank(occ_input(node, 0)) != 2)
        return;
    occ_value *a = gemm_operand(node, 0, "transA"), *b = gemm_operand(node, 1, "transB");
    if (!repays_kernel(node, occ_dim(a, 0), b))
        return;
    occ_index at = occ_index_over(node, occ_shape_of(old));
    occ_expr *y = occ_load(product(node, OCC_NO_AXES, a, b), at);
    y = occ_mul(y, occ_like(y, occ_attr_float(node, "alpha")));
    double beta = occ_attr_float(node, "beta");
    if (c && beta != 0)
        y = occ_add(y, occ_mul(occ_load_broadcast(c, at), occ_like(y, beta)));
    occ_replace(node, old, occ_formula(node, at, y));
}

static const occ_fusion fusions[] = {
    {"Gemm", OCC_TARGET, fuse_gemm}, {"MatMul", OCC_TARGET, fuse_matmul}, {0}};

OCC_MODULE(.fusions = fusions)
