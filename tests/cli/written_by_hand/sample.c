#include "sample.h"

#include <stdint.h>

#ifndef FROM_HEADER
#error "built without the header's flags"
#endif

enum { N, FOUND, MAX_FOUND };
enum { X, COUNTS, WORDS, Y, REVERSED_WORDS };
enum { DEFAULT_CAPACITY = 2 };

const sample_description *sample_describe(void) {
    static const ptrdiff_t n[] = {-1 - N}, found[] = {-1 - FOUND}, two[] = {2};
    static const sample_tensor_info tensors[] = {
        {"x", 1, 1, n, 0, 0, 0, NULL, 0, 0},
        {"counts", 7, 1, n, 0, 0, 0, NULL, 0, 0},
        {"words", 8, 1, two, 0, 0, 0, NULL, 0, 0},
        {"y", 1, 1, found, 0, 0, 0, NULL, 0, 0},
        {"reversed_words", 8, 1, two, 0, 0, 0, NULL, 0, 0}};
    static const sample_dim_info dims[] = {{"n", 0, 0, 8, 0, -1},
                                           {"found", 1, 0, INT32_MAX, 0, MAX_FOUND},
                                           {"max_found", 2, 0, INT32_MAX, DEFAULT_CAPACITY, -1}};
    static const sample_description description = {"sample", "", 3, 2, tensors, 3, dims, 4};
    return &description;
}

size_t sample_workspace_bytes_v(const size_t *dims) {
    return dims[N] <= 8;
}

size_t sample_count_v(const size_t *dims, int tensor) {
    if (tensor == Y)
        return dims[MAX_FOUND] ? dims[MAX_FOUND] : DEFAULT_CAPACITY;
    return tensor < WORDS ? dims[N] : 2;
}

void sample_shape_v(const size_t *dims, int tensor, size_t *shape) {
    *shape = tensor == Y ? dims[FOUND] : sample_count_v(dims, tensor);
}

int sample_run_v(void *workspace, const void *weights, size_t *dims, void *const tensors[]) {
    const float *x = tensors[X];
    const int64_t *counts = tensors[COUNTS];
    const char **words = tensors[WORDS], **reversed_words = tensors[REVERSED_WORDS];
    float *y = tensors[Y];
#ifdef OVERRUN
    ((volatile char *)workspace)[1] = 0;
#endif
    (void)workspace;
    if ((uintptr_t)weights % 64)
        return 4;
    dims[FOUND] = 0;
    for (size_t i = 0; i < dims[N]; i++) {
        if (counts[i] < 0)
            return 5;
        dims[FOUND] += (size_t)counts[i];
        if (dims[FOUND] > sample_count_v(dims, Y))
            return 3;
        for (int64_t j = 0; j < counts[i]; j++)
            *y++ = x[i] + *(const float *)weights;
    }
    reversed_words[0] = words[1];
    reversed_words[1] = words[0];
    return 0;
}

const char *sample_status_string(int status) {
    return status == 5 ? "a count is negative" : "another status";
}
