/* For --threads auto. */
#ifndef ONNXCC_RUNTIME_THREAD_COUNT_H
#define ONNXCC_RUNTIME_THREAD_COUNT_H

/* Every file with a kernel gets this line, and most are built without OpenMP. */
#ifdef _OPENMP
#include <omp.h>
#endif

static inline int occ_thread_count(int most) {
    const int offered = omp_get_max_threads();
    return offered < most ? offered : most;
}

#endif
