/* Stores of the first `n` lanes as other types, which convert as the scalar casts do. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline void vf_store_float16_n(uint16_t *p, vf x, ptrdiff_t n) {
    uint16_t all[VF_LANES];
    vf_store_halves(n == VF_LANES ? p : all, x);
    if (n < VF_LANES)
        memcpy(p, all, (size_t)n * sizeof *p);
}

/* It truncates and saturates, and NaN gives 0. vi_nearest takes only small numbers, so each half of
 * the bits is converted alone. */
static inline void vf_store_int32_n(int32_t *p, vf x, ptrdiff_t n) {
    const vf limit = vf_splat(2147483648.0f), zero = vf_splat(0);
    const vf size = vf_select(vf_equal(x, x), vf_at_most(vf_abs(x), limit), zero);
    const vf whole = vf_copy_sign(vf_floor(size), x);
    const vf high = vf_nearest(vf_mul(whole, vf_splat(1 / 65536.0f)));
    const vf low =
        vf_select(vf_equal(whole, limit), vf_splat(-1), vf_fma(high, vf_splat(-65536), whole));
    vi_store_n(p, vi_add(vi_shift_left(vi_nearest(high), 16), vi_nearest(low)), n);
}

/* For whole numbers, such as positions, that an int32 holds. */
static inline void vf_store_int64_n(int64_t *p, vf x, ptrdiff_t n) {
    float all[VF_LANES];
    vf_store(all, x);
    for (int i = 0; i < VF_LANES && i < n; i++)
        p[i] = (int32_t)all[i];
}
