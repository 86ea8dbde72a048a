/* Arm's i8mm, whose smmla multiplies two rows by two filters over eight bytes. That is twice the
 * work of a dot product. Weights are packed four bytes deep for every CPU, so two steps are zipped.
 */
#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __ARM_FEATURE_MATMUL_INT8
#define VI_HAS_MATRICES

static VF_TEMPLATE int8x8_t vi_matrix_row(const uint8_t *x, int steps) {
    uint64_t bytes = 0;
    memcpy(&bytes, x, 4 * (size_t)steps);
    return vcreate_s8(bytes);
}

/* Adds one or two steps of an even number of rows, from byte `k` of each. Until vi_untangle_rows,
 * sums[r][v] holds two filters for both rows of a pair, and sums[r + 1][v] the next two. */
static VF_TEMPLATE void vi_add_matrices(vi sums[][4], const uint8_t *const x[], ptrdiff_t k,
                                        const int8_t *w, ptrdiff_t step_bytes, int steps, int rows,
                                        int vectors) {
    int8x16_t pairs[3];
    VF_UNROLL
    for (int r = 0; r < rows; r += 2)
        pairs[r / 2] =
            vcombine_s8(vi_matrix_row(x[r] + k, steps), vi_matrix_row(x[r + 1] + k, steps));
    VF_UNROLL
    for (ptrdiff_t v = 0; v < vectors; v++) {
        const vi first = vi_load(w + 16 * v);
        const vi second = steps > 1 ? vi_load(w + step_bytes + 16 * v) : first;
        const int8x16_t low = vreinterpretq_s8_s32(vzip1q_s32(first, second));
        const int8x16_t high = vreinterpretq_s8_s32(vzip2q_s32(first, second));
        VF_UNROLL
        for (int r = 0; r < rows; r += 2) {
            sums[r][v] = vmmlaq_s32(sums[r][v], pairs[r / 2], low);
            sums[r + 1][v] = vmmlaq_s32(sums[r + 1][v], pairs[r / 2], high);
        }
#if defined(__GNUC__) && !defined(__clang__)
        /* gcc would load all the weights first, and spill sums to make room for them. */
        __asm__ __volatile__("");
#endif
    }
}

/* Gives each row its own vectors again. */
static VF_TEMPLATE void vi_untangle_rows(vi sums[][4], int rows, int vectors) {
    VF_UNROLL
    for (int i = 0; i < rows / 2 * vectors; i++) {
        const int r = i / vectors * 2, v = i % vectors;
        const vi low = sums[r][v], high = sums[r + 1][v];
        sums[r][v] = vcombine_s32(vget_low_s32(low), vget_low_s32(high));
        sums[r + 1][v] = vcombine_s32(vget_high_s32(low), vget_high_s32(high));
    }
}
#endif
