/* The two kernels of floats have the same names within them, so each needs a file of its own. */
#include "signal.h"
#include "vector_fft_kernel.h"

const occ_kernel *vector_fft(void) {
    return &occ_vector_fft_kernel;
}
