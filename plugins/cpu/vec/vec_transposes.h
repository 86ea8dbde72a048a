/* Transposes in registers: y[row * y_step + column] = x[column * x_step + row]. A square of N
 * vectors is transposed by log2(N) rounds that zip its first half with its second. The last square
 * of a row or column overlaps the one before, so `x` must not be `y`. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define VF_HAS_TRANSPOSES

static inline ptrdiff_t square_start(ptrdiff_t wanted, ptrdiff_t size, ptrdiff_t side) {
    return wanted < size - side ? wanted : size - side;
}

#ifdef VF_ZIPS
static inline void transpose_float_square(float *y, ptrdiff_t y_step, const float *x,
                                          ptrdiff_t x_step) {
    enum { ROUNDS = VF_LANES == 16 ? 4 : VF_LANES == 8 ? 3 : 2, HALF = VF_LANES / 2 };
    vf v[ROUNDS + 1][VF_LANES];
    VF_UNROLL
    for (ptrdiff_t i = 0; i < VF_LANES; i++)
        v[0][i] = vf_load(x + i * x_step);
    VF_UNROLL
    for (int turn = 0; turn < ROUNDS; turn++) {
        VF_UNROLL
        for (ptrdiff_t i = 0; i < HALF; i++)
            vf_zip(&v[turn + 1][2 * i], v[turn][i], v[turn][i + HALF]);
    }
    VF_UNROLL
    for (ptrdiff_t i = 0; i < VF_LANES; i++)
        vf_store(y + i * y_step, v[ROUNDS][i]);
}
#endif

static VF_SHARED void transpose_floats(float *y, ptrdiff_t y_step, const float *x, ptrdiff_t x_step,
                                       ptrdiff_t rows, ptrdiff_t columns) {
#ifdef VF_ZIPS
    if (rows >= VF_LANES && columns >= VF_LANES) {
        for (ptrdiff_t i = 0; i < rows; i += VF_LANES) {
            for (ptrdiff_t j = 0; j < columns; j += VF_LANES) {
                const ptrdiff_t row = square_start(i, rows, VF_LANES);
                const ptrdiff_t column = square_start(j, columns, VF_LANES);
                transpose_float_square(y + row * y_step + column, y_step, x + column * x_step + row,
                                       x_step);
            }
        }
        return;
    }
#endif
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t column = 0; column < columns; column++)
            y[row * y_step + column] = x[column * x_step + row];
}

/* The same for three columns, as an image's colours are, and at least a vector of rows. */
static VF_SHARED void interleave_three(float *restrict y, const float *restrict x, ptrdiff_t x_step,
                                       ptrdiff_t rows) {
    for (ptrdiff_t next = 0; next < rows; next += VF_LANES) {
        const ptrdiff_t first = square_start(next, rows, VF_LANES);
        const float *from = x + first;
        float *to = y + 3 * first;
        for (ptrdiff_t i = 0; i < VF_LANES; i++) /* a fixed length, which compilers vectorise */
            to[3 * i] = from[i], to[3 * i + 1] = from[x_step + i],
                   to[3 * i + 2] = from[2 * x_step + i];
    }
}

/* Vectors of 16 bytes. */
#if defined(VF_ZIPS) && defined(__SSE2__)
#define VB_ZIPS
typedef __m128i vb;

static inline void vb_zip(vb both[2], vb a, vb b) {
    both[0] = _mm_unpacklo_epi8(a, b);
    both[1] = _mm_unpackhi_epi8(a, b);
}
#elif defined(VF_ZIPS) && defined(__aarch64__)
#define VB_ZIPS
typedef uint8x16_t vb;

static inline void vb_zip(vb both[2], vb a, vb b) {
    both[0] = vzip1q_u8(a, b);
    both[1] = vzip2q_u8(a, b);
}
#endif

#ifdef VB_ZIPS
static inline void transpose_byte_square(uint8_t *y, ptrdiff_t y_step, const uint8_t *x,
                                         ptrdiff_t x_step) {
    vb v[5][16];
    VF_UNROLL
    for (ptrdiff_t i = 0; i < 16; i++)
        memcpy(&v[0][i], x + i * x_step, sizeof(vb));
    VF_UNROLL
    for (int turn = 0; turn < 4; turn++) {
        VF_UNROLL
        for (ptrdiff_t i = 0; i < 8; i++)
            vb_zip(&v[turn + 1][2 * i], v[turn][i], v[turn][i + 8]);
    }
    VF_UNROLL
    for (ptrdiff_t i = 0; i < 16; i++)
        memcpy(y + i * y_step, &v[4][i], sizeof(vb));
}
#endif

static VF_SHARED void transpose_bytes(void *to, ptrdiff_t y_step, const void *from,
                                      ptrdiff_t x_step, ptrdiff_t rows, ptrdiff_t columns) {
    uint8_t *y = (uint8_t *)to;
    const uint8_t *x = (const uint8_t *)from;
#ifdef VB_ZIPS
    if (rows >= 16 && columns >= 16) {
        for (ptrdiff_t i = 0; i < rows; i += 16) {
            for (ptrdiff_t j = 0; j < columns; j += 16) {
                const ptrdiff_t row = square_start(i, rows, 16);
                const ptrdiff_t column = square_start(j, columns, 16);
                transpose_byte_square(y + row * y_step + column, y_step, x + column * x_step + row,
                                      x_step);
            }
        }
        return;
    }
#endif
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t column = 0; column < columns; column++)
            y[row * y_step + column] = x[column * x_step + row];
}
