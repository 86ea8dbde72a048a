/* Tiles of 8 rows by 16 columns, whose sums fill half of SVE's registers. */
#include <arm_sve.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define OCC_OWN_FLOAT_ROWS 8
#define OCC_OWN_CODE_ROWS 8

/* Only vectors of a fixed length can be in an array. */
typedef svfloat32_t sve_floats __attribute__((arm_sve_vector_bits(256)));
typedef svint32_t sve_sums __attribute__((arm_sve_vector_bits(256)));

static void occ_float_tile(float sums[][16], const float *const rows[], ptrdiff_t first,
                           const float *weights, ptrdiff_t depth) {
    const svbool_t all = svptrue_b32();
    sve_floats held[OCC_OWN_FLOAT_ROWS][2];
    for (int i = 0; i < 2 * OCC_OWN_FLOAT_ROWS; i++)
        held[i / 2][i % 2] = svld1_vnum_f32(all, sums[i / 2], i % 2);
    for (ptrdiff_t k = first; k < first + depth; k++, weights += 16) {
#pragma GCC unroll 16
        for (int i = 0; i < 2 * OCC_OWN_FLOAT_ROWS; i++)
            held[i / 2][i % 2] = svmla_n_f32_x(all, held[i / 2][i % 2],
                                               svld1_vnum_f32(all, weights, i % 2), rows[i / 2][k]);
    }
    for (int i = 0; i < 2 * OCC_OWN_FLOAT_ROWS; i++)
        svst1_vnum_f32(all, sums[i / 2], i % 2, held[i / 2][i % 2]);
}

static void occ_code_tile(int32_t sums[][16], const uint8_t *const rows[], ptrdiff_t first,
                          const int8_t *weights, ptrdiff_t depth) {
    const svbool_t all = svptrue_b8();
    sve_sums held[OCC_OWN_CODE_ROWS][2];
    for (int i = 0; i < 2 * OCC_OWN_CODE_ROWS; i++)
        held[i / 2][i % 2] = svld1_vnum_s32(all, sums[i / 2], i % 2);
    for (ptrdiff_t k = first; k < first + depth; k += 4, weights += 64) {
#pragma GCC unroll 16
        for (int i = 0; i < 2 * OCC_OWN_CODE_ROWS; i++) {
            int32_t four;
            memcpy(&four, rows[i / 2] + k, sizeof four);
            held[i / 2][i % 2] = svdot_s32(held[i / 2][i % 2], svld1_vnum_s8(all, weights, i % 2),
                                           svreinterpret_s8_s32(svdup_n_s32(four)));
        }
    }
    for (int i = 0; i < 2 * OCC_OWN_CODE_ROWS; i++)
        svst1_vnum_s32(all, sums[i / 2], i % 2, held[i / 2][i % 2]);
}
