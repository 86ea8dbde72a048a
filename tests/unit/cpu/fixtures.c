#include "fixtures.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static uint64_t random_state;
static float *buffers[64];
static size_t buffer_count;

void seed_random(int seed) {
    random_state = (uint64_t)(seed + 1) * 0x9e3779b97f4a7c15U;
}

ptrdiff_t random_below(ptrdiff_t end) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (ptrdiff_t)(random_state >> 33) % end;
}

float *blank_floats(ptrdiff_t count) {
    float *floats = malloc(count ? (size_t)count * sizeof *floats : 1);
    if (!floats || buffer_count == COUNT_OF(buffers))
        abort();
    for (ptrdiff_t i = 0; i < count; i++)
        floats[i] = NAN;
    return buffers[buffer_count++] = floats;
}

float *random_floats(ptrdiff_t count) {
    float *floats = blank_floats(count);
    for (ptrdiff_t i = 0; i < count; i++)
        floats[i] = (float)random_below(20001) / 10000 - 1;
    return floats;
}

void free_floats(void) {
    while (buffer_count > 0)
        free(buffers[--buffer_count]);
}

static void mark_tile(const void *row_length, float *tile, ptrdiff_t rows, ptrdiff_t columns) {
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t column = 0; column < columns; column++)
            tile[row * *(const ptrdiff_t *)row_length + column] += MARK;
}

occ_epilogue marking_epilogue(const ptrdiff_t *columns) {
    return (occ_epilogue){mark_tile, columns};
}

void check_close(const float *got, const float *expected, ptrdiff_t count, double tolerance) {
    for (ptrdiff_t i = 0; i < count; i++) {
        bool both_nan = isnan(got[i]) && isnan(expected[i]);
        if (!both_nan && got[i] != expected[i] && !(fabsf(got[i] - expected[i]) <= tolerance))
            ck_abort_msg("element %td of %td is %.9g, not %.9g", i, count, got[i], expected[i]);
    }
}
