/* With --threads, a team of threads goes through the steps together. Once a step has failed, all
 * later ones are skipped, so that no thread is left waiting. */
#ifndef ONNXCC_RUNTIME_TEAM_H
#define ONNXCC_RUNTIME_TEAM_H

#include <stdbool.h>

/* Before a step that the first thread takes alone. */
static inline bool occ_leads(const int *failure) {
    bool leads = false;
#pragma omp master
    leads = !*failure;
    return leads;
}

/* Before a step that all threads share. It waits until they are done with those before. */
static inline bool occ_joins(const int *failure) {
#pragma omp barrier
    return !*failure;
}

#endif
