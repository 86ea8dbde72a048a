/* What the tests of the kernels share. */
#ifndef ONNXCC_TESTS_CPU_FIXTURES_H
#define ONNXCC_TESTS_CPU_FIXTURES_H

#include <check.h>
#include <onnxcc/epilogue.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* One of the remaining arguments, at random. */
#define ANY_OF(...)                                                                                \
    ((const ptrdiff_t[]){__VA_ARGS__}[random_below(COUNT_OF(((const ptrdiff_t[]){__VA_ARGS__})))])

TCase *attention_tests(void);
TCase *conv_tests(void);
TCase *gemm_tests(void);
TCase *vec_tests(void);

void seed_random(int seed);
ptrdiff_t random_below(ptrdiff_t end);

/* Buffers of exactly that size, which last until free_floats or the end of the test. Random ones
 * are between -1 and 1; blank ones are NaN, which shows if it is read or left. */
float *random_floats(ptrdiff_t count);
float *blank_floats(ptrdiff_t count);
void free_floats(void);

/* Adds MARK to each element of a result whose rows are `*columns` long, and so shows any that is
 * finished twice or never. */
#define MARK 8.0f
occ_epilogue marking_epilogue(const ptrdiff_t *columns);

void check_close(const float *got, const float *expected, ptrdiff_t count, double tolerance);

#endif
