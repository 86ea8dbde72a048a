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
