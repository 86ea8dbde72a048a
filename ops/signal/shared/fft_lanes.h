/* A line in each lane of the target's vectors, where the C compiler can; see fft_passes.h. */
#if defined(__GNUC__) && defined(VF_LANES) && !defined(VF_EACH_LANE)
typedef float occ_sample __attribute__((vector_size(4 * VF_LANES), aligned(4), may_alias));
#else
typedef float occ_sample;
#endif
