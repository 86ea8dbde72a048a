/* float16 for CPUs that cannot convert it. No step makes a subnormal float, which would be slow. */
static inline vf vf_load_halves(const uint16_t *p) {
    const vi bits = vi_load_uint16(p), magnitude = vi_and(bits, vi_splat(0x7fff));
    const vf count = vf_of_integers(magnitude);
    const vi shifted = vi_shift_left(magnitude, 13);
    const vf normal = vf_select(vf_less(count, vf_splat(0x7c00)),
                                vf_of_bits(vi_add(shifted, vi_splat(INT32_C(112) << 23))),
                                vf_of_bits(vi_add(shifted, vi_splat(INT32_C(224) << 23))));
    const vf value = vf_select(vf_less(count, vf_splat(0x400)),
                               vf_mul(count, vf_splat((1 / 16777216.0f))), normal);
    return vf_copy_sign(value, vf_of_bits(vi_shift_left(bits, 16)));
}

static inline void vf_store_halves(uint16_t *p, vf x) {
    const vf size = vf_at_most(vf_select(vf_equal(x, x), vf_abs(x), vf_splat(0)), vf_splat(65536));
    const vf power = vf_exponent(vf_at_least(size, vf_splat(1 / 16384.0f)));
    const vf steps = vf_nearest(vf_scale(size, vf_sub(vf_splat(10), power)));
    const vf fields = vf_fma(vf_add(power, vf_splat(14)), vf_splat(1024), steps);
    const vm is_negative = vf_less(vf_copy_sign(vf_splat(1), x), vf_splat(0));
    const vf sign = vf_select(is_negative, vf_splat(0x8000), vf_splat(0));
    int32_t bits[VF_LANES];
    vi_store(bits, vi_nearest(vf_add(sign, vf_select(vf_equal(x, x), fields, vf_splat(0x7e00)))));
    for (int i = 0; i < VF_LANES; i++)
        p[i] = (uint16_t)bits[i];
}
