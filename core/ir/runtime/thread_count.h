/* For --threads auto. */
#ifndef ONNXCC_RUNTIME_THREAD_COUNT_H
#define ONNXCC_RUNTIME_THREAD_COUNT_H

#ifdef _OPENMP
#include <omp.h>
#endif

static inline int occ_thread_count(int most) {
#ifdef _OPENMP
    const int offered = omp_get_max_threads();
#else
    const int offered = 1;
#endif
    return offered < most ? offered : most;
}

#endif
