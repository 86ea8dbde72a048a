#include "fixtures.h"
#include "gemv.c"
#include "pack.c"

static float *plain_product(const float *a, const float *b, ptrdiff_t depth_step,
                            ptrdiff_t column_step, const float *bias, const gemm_shape *s) {
    float *c = blank_floats(s->rows * s->columns);
    for (ptrdiff_t i = 0; i < s->rows * s->columns; i++) {
        const ptrdiff_t row = i / s->columns, column = i % s->columns;
        double sum = bias ? bias[column] : 0;
        for (ptrdiff_t k = 0; k < s->depth; k++)
            sum += (double)a[row * s->a_step + k] * b[k * depth_step + column * column_step];
        c[i] = fminf(fmaxf((float)sum, s->low), s->high) + MARK;
    }
    return c;
}

/* The bias, the clamp and the layouts are left to chance. */
static void check_product(ptrdiff_t rows, ptrdiff_t depth, ptrdiff_t columns) {
    const float bound = random_below(2) ? INFINITY : 2;
    const gemm_shape shape = {rows, depth, columns, depth + random_below(3), -bound, bound};
    const bool transposed = random_below(2);
    const ptrdiff_t depth_step = transposed ? 1 : columns, column_step = transposed ? depth : 1;
    const float *a = random_floats(rows ? (rows - 1) * shape.a_step + depth : 0);
    const float *b = random_floats(depth * columns);
    const float *bias = random_below(2) ? random_floats(columns) : NULL;
    float *packed = blank_floats(depth * rounded_up(columns, PACK_LANES));
    pack_panels(packed, b, depth, columns, depth_step, column_step, PACK_WIDTH, PACK_LANES);

    const occ_epilogue epilogue = marking_epilogue(&columns);
    float *whole = blank_floats(rows * columns), *shared = blank_floats(rows * columns);
    gemm_or_gemv(whole, a, packed, bias, &shape, &epilogue, 0, 1);
    for (ptrdiff_t part = 0, parts = ANY_OF(2, 3); part < parts; part++)
        gemm_or_gemv(shared, a, packed, bias, &shape, &epilogue, part, parts);
    check_close(whole, plain_product(a, b, depth_step, column_step, bias, &shape), rows * columns,
                2e-6 + 1e-7 * (double)depth);
    check_close(shared, whole, rows * columns, 0);
    free_floats();
}

START_TEST(every_height_and_width_of_tile) {
    seed_random(_i);
    for (ptrdiff_t columns = 0; columns <= 2 * GROUP_WIDTH + 1; columns++)
        check_product(_i, ANY_OF(0, 1, 3, 4, 5, 17), columns);
}
END_TEST

START_TEST(sizes_around_a_strip_a_block_and_a_pass) {
    const ptrdiff_t pass = PASS_FLOATS / GROUP_WIDTH;
    seed_random(_i);
    check_product(STRIP_ROWS + _i, 7, 3 * GROUP_WIDTH + _i);
    check_product(2 * STRIP_ROWS + _i, 7, GROUP_WIDTH + 1);
    check_product(BLOCK_ROWS + _i, pass / 2 + 1, 2 * GROUP_WIDTH + 1);
    check_product(STRIP_ROWS + 1, pass + _i, GROUP_WIDTH + _i);
    check_product(2 + _i, 2 * pass + _i, 2 * GROUP_WIDTH);
}
END_TEST

TCase *gemm_tests(void) {
    TCase *tests = tcase_create("gemm");
    tcase_add_loop_test(tests, every_height_and_width_of_tile, 0, 18);
    tcase_add_loop_test(tests, sizes_around_a_strip_a_block_and_a_pass, -1, 2);
    return tests;
}
