/* The main program that `onnxcc run` builds. Before it come the model's header and MODEL(name),
 * which adds the model's prefix. It talks to exchange.c through files of 64-bit numbers and of
 * blocks, each a size and that many bytes.
 *
 *     program REPLY                    describes the model
 *     program REPLY REQUEST [WEIGHTS]  runs it, or times it
 *
 * Each buffer is a block of exactly its size from malloc, so that a sanitizer sees any overrun.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Optimising this would take longer than building a small model. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O0")
#endif

enum { STRING_TYPE = 8, STATE_ROLE = 7, CAPACITY_PASSED = 3, JUNK = 0xA5, HIGHEST_RANK = 64 };
#define LARGEST_CAPACITY ((size_t)1 << 28)

static const MODEL(description) * model;
static FILE *request, *reply;

static void stop(const char *reason) {
    (void)fprintf(stderr, "%s\n", reason);
    _Exit(1);
}

static void *junk(size_t size) {
    void *block = malloc(size);
    if (!block && size)
        stop("out of memory");
    return size ? memset(block, JUNK, size) : block;
}

static void get(FILE *file, void *bytes, size_t size) {
    if (size && (!file || fread(bytes, 1, size, file) != size))
        stop("cannot read its inputs");
}

static size_t get_number(void) {
    int64_t number;
    get(request, &number, sizeof number);
    return (size_t)number;
}

static void *get_block(void) {
    size_t size = get_number();
    void *block = junk(size);
    get(request, block, size);
    return block;
}

/* Errors show when the file is closed. */
static void put_number(int64_t number) {
    (void)fwrite(&number, sizeof number, 1, reply);
}

static void put_block(const void *bytes, size_t size) {
    put_number((int64_t)size);
    if (size)
        (void)fwrite(bytes, 1, size, reply);
}

static void put_string(const char *string) {
    put_block(string, strlen(string) + 1);
}

static void put_elements(int type, const void *elements, size_t count, size_t bits) {
    if (type != STRING_TYPE)
        put_block(elements, (count * bits + 7) / 8);
    else
        for (size_t i = 0; i < count; i++)
            put_string(((const char *const *)elements)[i]);
}

static void put_meaning(const MODEL(tensor_info) * tensor) {
    (void)fwrite(&tensor->scale, sizeof tensor->scale, 1, reply);
    put_number(tensor->zero_point);
    put_number(tensor->role);
    if (tensor->labels) {
        put_number(tensor->label_type);
        put_number(tensor->label_count);
        put_elements(tensor->label_type, tensor->labels, (size_t)tensor->label_count, 64);
    }
}

static void put_interface(void) {
    put_number((int64_t)model->weights_bytes);
    put_number(model->dim_count);
    for (int i = 0; i < model->dim_count; i++) {
        put_string(model->dims[i].name);
        put_number((int64_t)model->dims[i].min);
        put_number((int64_t)model->dims[i].max);
    }
    put_number(model->input_count);
    put_number(model->output_count);
    for (int i = 0; i < model->input_count + model->output_count; i++) {
        put_string(model->tensors[i].name);
        put_number(model->tensors[i].type);
        put_number(model->tensors[i].rank);
        for (int axis = 0; axis < model->tensors[i].rank; axis++)
            put_number(model->tensors[i].shape[axis]);
        put_meaning(&model->tensors[i]);
    }
}

/* A stream's histories are aligned if its state is, as NAME_reset would arrange. */
static void *get_state(void) {
    void *state;
    const size_t size = get_number();
    if (posix_memalign(&state, 64, size))
        stop("out of memory");
    get(request, state, size);
    return state;
}

static void *get_input(const size_t *dims, int tensor) {
    if (model->tensors[tensor].role == STATE_ROLE)
        return get_state();
    if (model->tensors[tensor].type != STRING_TYPE)
        return get_block();
    size_t count = MODEL(count_v)(dims, tensor);
    char **strings = junk(count * sizeof *strings);
    for (size_t i = 0; i < count; i++)
        strings[i] = get_block();
    return strings;
}

static size_t bytes_of(int tensor, size_t count, size_t bits) {
    bits = model->tensors[tensor].type == STRING_TYPE ? 8 * sizeof(char *) : bits;
    if (count > SIZE_MAX / 256)
        stop("out of memory");
    return (count * bits + 7) / 8;
}

static void put_output(const size_t *dims, int tensor, const void *elements, size_t bits) {
    size_t shape[HIGHEST_RANK], count = 1;
    MODEL(shape_v)(dims, tensor, shape);
    for (int axis = 0; axis < model->tensors[tensor].rank; axis++) {
        put_number((int64_t)shape[axis]);
        count *= shape[axis];
    }
    put_elements(model->tensors[tensor].type, elements, count, bits);
}

/* False if no result has passed its capacity. */
static int grow_capacities(size_t *dims) {
    int has_grown = 0;
    for (int i = 0; i < model->dim_count; i++) {
        int limit = model->dims[i].capacity;
        if (model->dims[i].kind != 1 || limit < 0)
            continue;
        size_t needed = dims[i], now = dims[limit] ? dims[limit] : model->dims[limit].fallback;
        size_t most = model->dims[limit].max;
        most = most && most < LARGEST_CAPACITY ? most : LARGEST_CAPACITY;
        dims[i] = 0;
        if (needed <= now)
            continue;
        if (needed > most)
            stop("a size that depends on data passes its limit, which is at most 2^28");
        dims[limit] = needed > 2 * now ? needed : 2 * now < most ? 2 * now : most;
        has_grown = 1;
    }
    return has_grown;
}

/* Timing. A board gives instructions, and others picoseconds, since a small model's run is shorter
 * than the clock's tick. */
enum { LEAST_SAMPLES = 3, MOST_SAMPLES = 1 << 16, MOST_PROFILES = 255 };
#define MILLISECOND INT64_C(1000000000)

void (*onnxcc_lap)(size_t step); /* timed code calls this after each step, unless it is NULL */
static struct {
    int64_t duration, last_lap, *laps, *calls;
    size_t step_count, profiles, blocks;
} timing;

static int64_t *zeros(size_t count) {
    return memset(junk((count + 1) * sizeof(int64_t)), 0, count * sizeof(int64_t));
}

#ifdef ON_BOARD
static void note_lap(size_t step) {
    const uint32_t ticks = board_ticks() - (uint32_t)timing.last_lap;
    timing.laps[step] += ticks;
    timing.calls[step]++;
    timing.last_lap = board_ticks();
}

/* Every run is the same, so one is enough. Noting a lap takes instructions too, which two laps in a
 * row show. */
static void put_timings(void *workspace, const void *weights, size_t *dims, void **tensors) {
    const size_t spare = timing.step_count;
    int64_t total = 0;
    timing.laps = zeros(spare + 1);
    timing.calls = zeros(spare + 1);
    onnxcc_lap = note_lap;
    onnxcc_lap(spare);
    timing.laps[spare] = 0;
    onnxcc_lap(spare);
    MODEL(run_v)(workspace, weights, dims, tensors);
    for (size_t step = 0; step < spare; step++) {
        const int64_t ticks = timing.laps[step] - timing.calls[step] * timing.laps[spare];
        total += timing.laps[step] = ticks > 0 ? ticks * 100 / BOARD_TICKS : 0;
    }
    put_number(1);
    put_number(total);
    put_number(total);
    for (size_t step = 0; step < spare; step++) {
        put_number(timing.laps[step]);
        put_number(timing.calls[step]);
    }
}
#else
static int64_t now(void) {
    static time_t start;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    start = start ? start : time.tv_sec;
    return ((int64_t)(time.tv_sec - start) * 1000000000 + time.tv_nsec) * 1000;
}

static void note_lap(size_t step) {
    int64_t time = now();
    timing.laps[step * MOST_PROFILES + timing.profiles] += time - timing.last_lap;
    timing.calls[step] += timing.profiles == 0;
    timing.last_lap = time;
}

static int by_time(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t sort_for_median(int64_t *times, size_t count) {
    qsort(times, count, sizeof *times, by_time);
    return times[count / 2];
}

/* Each sample is a batch of runs that takes long enough to measure. */
static void put_latency(void *workspace, const void *weights, size_t *dims, void **tensors) {
    int64_t *samples = zeros(MOST_SAMPLES), batch = 1, end = now() + timing.duration / 2;
    size_t count = 0;
    while (count < LEAST_SAMPLES || (count < MOST_SAMPLES && now() < end)) {
        int64_t start = now();
        for (int64_t i = 0; i < batch; i++)
            MODEL(run_v)(workspace, weights, dims, tensors);
        int64_t taken = now() - start;
        if (count == 0 && taken < MILLISECOND / 20)
            batch *= 2;
        else
            samples[count++] = taken / batch;
    }
    put_number((int64_t)count * batch);
    put_number(sort_for_median(samples, count));
    put_number(samples[0]);
}

static void put_profile(void *workspace, const void *weights, size_t *dims, void **tensors) {
    timing.laps = zeros(timing.step_count * MOST_PROFILES);
    timing.calls = zeros(timing.step_count);
    onnxcc_lap = note_lap;
    for (int64_t end = now() + timing.duration / 2;
         timing.profiles < LEAST_SAMPLES || (timing.profiles < MOST_PROFILES && now() < end);
         timing.profiles++) {
        timing.last_lap = now();
        MODEL(run_v)(workspace, weights, dims, tensors);
    }
    for (size_t step = 0; step < timing.step_count; step++) {
        put_number(sort_for_median(timing.laps + step * MOST_PROFILES, timing.profiles));
        put_number(timing.calls[step]);
    }
}

/* Each block of a stream counts with its best time in several passes, so that the worst is the
 * model's and not the system's. */
static void put_blocks(void *workspace, const void *weights, size_t *dims, void **tensors) {
    int64_t *best = zeros(timing.blocks), total = 0, worst = 0, end = now() + timing.duration / 4;
    onnxcc_lap = NULL;
    for (size_t pass = 0; pass < LEAST_SAMPLES || now() < end; pass++) {
        memset(tensors[0], 0, MODEL(count_v)(dims, 0));
        for (size_t i = 0; i < timing.blocks; i++) {
            const int64_t start = now();
            MODEL(run_v)(workspace, weights, dims, tensors);
            const int64_t taken = now() - start;
            best[i] = pass == 0 || taken < best[i] ? taken : best[i];
        }
    }
    for (size_t i = 0; i < timing.blocks; i++) {
        total += best[i];
        worst = best[i] > worst ? best[i] : worst;
    }
    put_number(total / (int64_t)timing.blocks);
    put_number(worst);
}

static void put_timings(void *workspace, const void *weights, size_t *dims, void **tensors) {
    put_latency(workspace, weights, dims, tensors);
    put_profile(workspace, weights, dims, tensors);
    if (timing.blocks)
        put_blocks(workspace, weights, dims, tensors);
}
#endif

/* Outputs may point into the workspace, so they are written before it goes. */
static int try_once(const void *weights, size_t *dims, void **tensors, const size_t *bits) {
    const int first = model->input_count, end = first + model->output_count;
    size_t workspace_size = MODEL(workspace_bytes_v)(dims);
    if (!workspace_size)
        stop("the inputs' dimensions are out of range or disagree");
    void *workspace = junk(workspace_size);
    for (int i = first; i < end; i++) /* a packed type is counted in bytes */
        tensors[i] =
            junk(bytes_of(i, MODEL(count_v)(dims, i), bits[i - first] < 8 ? 8 : bits[i - first]));
    int status = MODEL(run_v)(workspace, weights, dims, tensors);
    if (!status && timing.duration)
        put_timings(workspace, weights, dims, tensors);
    for (int i = 0; i < model->dim_count && !status && timing.duration; i++)
        put_number((int64_t)dims[i]);
    for (int i = first; i < end && !status && !timing.duration; i++)
        put_output(dims, i, tensors[i], bits[i - first]);
    for (int i = first; i < end; i++)
        free(tensors[i]);
    free(workspace);
    return status;
}

static void *get_weights(const char *path) {
    void *weights;
    if (posix_memalign(&weights, 64, model->weights_bytes))
        stop("out of memory");
    get(fopen(path, "rb"), weights, model->weights_bytes);
    return weights;
}

/* A stream's request goes on with more blocks, which share the first tensor, its state. */
static int get_next_block(size_t *dims, void **tensors) {
    const int first = getc(request);
    if (first == EOF || ungetc(first, request) == EOF)
        return 0;
    for (int i = 0; i < model->dim_count; i++) {
        const size_t given = get_number();
        dims[i] = model->dims[i].kind == 0 ? given : dims[i];
    }
    for (int i = 1; i < model->input_count; i++) {
        free(tensors[i]);
        tensors[i] = get_input(dims, i);
    }
    return 1;
}

static void serve(const void *weights) {
    size_t *dims = junk((size_t)model->dim_count * sizeof *dims);
    size_t *bits = junk((size_t)model->output_count * sizeof *bits);
    void **tensors = junk((size_t)(model->input_count + model->output_count) * sizeof *tensors);
    timing.duration = (int64_t)get_number() * MILLISECOND;
    timing.step_count = get_number();
    timing.blocks = get_number();
    for (int i = 0; i < model->dim_count; i++)
        dims[i] = get_number();
    for (int i = 0; i < model->output_count; i++)
        bits[i] = get_number();
    for (int i = 0; i < model->input_count; i++)
        tensors[i] = get_input(dims, i);
    int status;
    do
        status = try_once(weights, dims, tensors, bits);
    while (status ? status == CAPACITY_PASSED && grow_capacities(dims)
                  : get_next_block(dims, tensors));
    if (status)
        stop(MODEL(status_string)(status));
}

int main(int argc, char **argv) {
    model = MODEL(describe)();
    reply = argc > 1 ? fopen(argv[1], "wb") : NULL;
    request = argc > 2 ? fopen(argv[2], "rb") : NULL;
    if (!reply)
        stop("cannot write its outputs");
    if (argc > 2)
        serve(argc > 3 ? get_weights(argv[3]) : NULL);
    else
        put_interface();
    if (ferror(reply) || fclose(reply))
        stop("cannot write its outputs");
    _Exit(0); /* the inputs are left to the system, and need no leak report */
}
