/* Vectors of 4 floats on WebAssembly with SIMD128. docs/targets.md describes each function. */
#include <stdbool.h>
#include <stddef.h>
#include <wasm_simd128.h>

#define VF_LANES 4
#define VF_REGISTERS 16
/* Engines keep some of those for themselves. */
#define VF_RESERVES_REGISTERS

typedef v128_t vf;
typedef v128_t vm;

/* clang-format off */
static inline vm vm_splat(bool value) { return wasm_i32x4_splat(-(int)value); }
static inline vm vm_first(ptrdiff_t n) { return wasm_i32x4_gt(wasm_i32x4_splat((int)n), wasm_i32x4_make(0, 1, 2, 3)); }
static inline vm vm_and(vm a, vm b) { return wasm_v128_and(a, b); }
static inline vm vm_or(vm a, vm b) { return wasm_v128_or(a, b); }
static inline vm vm_not(vm a) { return wasm_v128_not(a); }

static inline vf vf_splat(float x) { return wasm_f32x4_splat(x); }
static inline vf vf_load(const float *p) { return wasm_v128_load(p); }
static inline void vf_store(float *p, vf x) { wasm_v128_store(p, x); }

static inline vf vf_add(vf a, vf b) { return wasm_f32x4_add(a, b); }
static inline vf vf_sub(vf a, vf b) { return wasm_f32x4_sub(a, b); }
static inline vf vf_mul(vf a, vf b) { return wasm_f32x4_mul(a, b); }
static inline vf vf_div(vf a, vf b) { return wasm_f32x4_div(a, b); }
static inline vf vf_fma(vf a, vf b, vf c) { return vf_add(vf_mul(a, b), c); }
static inline vf vf_neg(vf x) { return wasm_f32x4_neg(x); }
static inline vf vf_abs(vf x) { return wasm_f32x4_abs(x); }
static inline vf vf_sqrt(vf x) { return wasm_f32x4_sqrt(x); }
static inline vf vf_floor(vf x) { return wasm_f32x4_floor(x); }
static inline vf vf_ceil(vf x) { return wasm_f32x4_ceil(x); }
static inline vf vf_round(vf x) { return wasm_f32x4_nearest(x); }
static inline vf vf_nearest(vf x) { return vf_round(x); }
static inline vf vf_copy_sign(vf magnitude, vf sign) { return wasm_v128_bitselect(sign, magnitude, wasm_i32x4_splat(INT32_MIN)); }
static inline vf vf_at_least(vf x, vf low) { return wasm_f32x4_pmax(x, low); }
static inline vf vf_at_most(vf x, vf high) { return wasm_f32x4_pmin(x, high); }
static inline vf vf_max(vf a, vf b) { return wasm_f32x4_max(a, b); }
static inline vf vf_min(vf a, vf b) { return wasm_f32x4_min(a, b); }

static inline vm vf_less(vf a, vf b) { return wasm_f32x4_lt(a, b); }
static inline vm vf_less_equal(vf a, vf b) { return wasm_f32x4_le(a, b); }
static inline vm vf_equal(vf a, vf b) { return wasm_f32x4_eq(a, b); }
static inline vf vf_select(vm m, vf yes, vf no) { return wasm_v128_bitselect(yes, no, m); }
/* clang-format on */

static inline vf vf_gather(const float *p, ptrdiff_t stride, ptrdiff_t n) {
    if (stride == 1 && n == VF_LANES)
        return vf_load(p);
    return wasm_f32x4_make(p[0], n > 1 ? p[stride] : 0, n > 2 ? p[2 * stride] : 0,
                           n > 3 ? p[3 * stride] : 0);
}

static inline vf vf_load_n(const float *p, ptrdiff_t n) {
    return vf_gather(p, 1, n);
}

static inline void vf_store_n(float *p, vf x, ptrdiff_t n) {
    if (n == VF_LANES) {
        vf_store(p, x);
        return;
    }
    p[0] = wasm_f32x4_extract_lane(x, 0);
    if (n > 1)
        p[1] = wasm_f32x4_extract_lane(x, 1);
    if (n > 2)
        p[2] = wasm_f32x4_extract_lane(x, 2);
}

/* Adding 1.5 * 2^23 leaves the nearest integer in the low bits, which is faster than the conversion
 * that saturates. */
static inline v128_t vf_small_integers(vf x) {
    return wasm_i32x4_sub(vf_add(x, vf_splat(12582912.0f)), vf_splat(12582912.0f));
}

static inline vf vf_power_of_two(v128_t power) {
    return wasm_i32x4_shl(wasm_i32x4_add(power, wasm_i32x4_splat(127)), 23);
}

/* In two steps, because 2^power alone may be out of range. */
static inline vf vf_scale(vf x, vf power) {
    const v128_t whole = vf_small_integers(power), half = wasm_i32x4_shr(whole, 1);
    return vf_mul(vf_mul(x, vf_power_of_two(half)), vf_power_of_two(wasm_i32x4_sub(whole, half)));
}

static inline vf vf_exponent(vf x) {
    return vf_sub(wasm_f32x4_convert_i32x4(wasm_u32x4_shr(x, 23)), vf_splat(127.0f));
}

static inline float vf_sum(vf x) {
    x = vf_add(x, wasm_i32x4_shuffle(x, x, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(vf_add(x, wasm_i32x4_shuffle(x, x, 1, 0, 3, 2)), 0);
}

static inline float vf_largest(vf x) {
    x = vf_max(x, wasm_i32x4_shuffle(x, x, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(vf_max(x, wasm_i32x4_shuffle(x, x, 1, 0, 3, 2)), 0);
}

#define VF_ZIPS

static inline void vf_zip(vf both[2], vf a, vf b) {
    both[0] = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
    both[1] = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}
