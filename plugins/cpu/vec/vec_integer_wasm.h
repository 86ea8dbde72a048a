/* Vectors of 4 int32s on WebAssembly with SIMD128, and their products of bytes. */
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

#define VI_SIGNED_CODES 0

typedef v128_t vi;

static inline vi vi_first_bytes(const void *p, ptrdiff_t n) {
    uint32_t bytes = 0;
    if (n == VF_LANES)
        return wasm_v128_load32_zero(p);
    for (ptrdiff_t i = 0; i < n; i++)
        bytes |= (uint32_t)((const uint8_t *)p)[i] << 8 * i;
    return wasm_i32x4_splat((int32_t)bytes);
}

/* clang-format off */
static inline vi vi_splat(int32_t x) { return wasm_i32x4_splat(x); }
static inline vi vi_load(const void *p) { return wasm_v128_load(p); }
static inline vi vi_load_n(const int32_t *p, ptrdiff_t n) { return n == VF_LANES ? vi_load(p) : wasm_i32x4_make(p[0], n > 1 ? p[1] : 0, n > 2 ? p[2] : 0, 0); }
static inline vi vi_load_int8_n(const int8_t *p, ptrdiff_t n) { return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(vi_first_bytes(p, n))); }
static inline vi vi_load_uint8_n(const uint8_t *p, ptrdiff_t n) { return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(vi_first_bytes(p, n))); }
static inline void vi_store(int32_t *p, vi x) { wasm_v128_store(p, x); }
static inline vi vi_add(vi a, vi b) { return wasm_i32x4_add(a, b); }
static inline vi vi_mul(vi a, vi b) { return wasm_i32x4_mul(a, b); }
static inline vi vi_nearest(vf x) { return vf_small_integers(x); }
static inline vf vf_of_integers(vi x) { return wasm_f32x4_convert_i32x4(x); }
static inline vi vi_load_uint16(const uint16_t *p) { return wasm_u32x4_load16x4(p); }
static inline vi vi_and(vi a, vi b) { return wasm_v128_and(a, b); }
static inline vi vi_shift_left(vi x, int n) { return wasm_i32x4_shl(x, (uint32_t)n); }
static inline vi vi_shift_right(vi x, int n) { return wasm_u32x4_shr(x, (uint32_t)n); }
static inline vf vf_of_bits(vi x) { return x; }
/* clang-format on */

static inline void vi_store_n(int32_t *p, vi x, ptrdiff_t n) {
    int32_t lanes[VF_LANES];
    vi_store(n == VF_LANES ? p : lanes, x);
    for (ptrdiff_t i = 0; n < VF_LANES && i < n; i++)
        p[i] = lanes[i];
}

static inline void vi_store_bytes_n(void *p, vi x, ptrdiff_t n) {
    const vi low = wasm_i8x16_shuffle(x, x, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12);
    const uint32_t bytes = (uint32_t)wasm_i32x4_extract_lane(low, 0);
    if (n == VF_LANES)
        memcpy(p, &bytes, VF_LANES);
    else
        for (ptrdiff_t i = 0; i < n; i++)
            ((uint8_t *)p)[i] = (uint8_t)(bytes >> 8 * i);
}

static inline vi vi_dot(vi sums, vi codes, vi weights) {
    const vi even = wasm_i32x4_dot_i16x8(vi_and(codes, wasm_i16x8_splat(255)),
                                         wasm_i16x8_shr(wasm_i16x8_shl(weights, 8), 8));
    const vi odd = wasm_i32x4_dot_i16x8(wasm_u16x8_shr(codes, 8), wasm_i16x8_shr(weights, 8));
    return vi_add(sums, vi_add(even, odd));
}

static inline vi vi_dot_small(vi sums, vi codes, vi weights) {
    return vi_dot(sums, codes, weights);
}
