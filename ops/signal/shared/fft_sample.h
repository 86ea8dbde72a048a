/* One line at a time; see fft_passes.h. */
typedef float occ_sample;
