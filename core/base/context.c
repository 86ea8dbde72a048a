#include "base/context.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/fence.h"
#include "base/list.h"

enum {
    SMALLEST_CHUNK = 256 << 10,
    LARGEST_CHUNK = 64 << 20,
    HUGE_PAGE = 2 << 20,
    SPARE_COUNT = 3,
    SMALLEST_SPARE = 1 << 20,
    LARGEST_SPARE = 32 << 20
};

typedef struct block {
    alignas(max_align_t) struct block *previous;
    struct block *next;
    size_t size;
} block;

typedef struct {
    void (*function)(void *);
    void *argument;
} cleanup;

typedef struct {
    jmp_buf place;
    void (*unwind)(void);
} way_out;

struct context {
    block blocks; /* a ring of everything from malloc */
    /* Freed, but kept: fresh pages for every weight would cost more than packing it does. */
    block *spares[SPARE_COUNT];
    char *chunk, *free_bytes;
    size_t free_count, chunk_bytes; /* the latter of all chunks so far */
    LIST(cleanup) cleanups;
    LIST(diagnostic) diagnostics;
    bool out_of_memory; /* stands for one more diagnostic, which needs no memory to record */
    way_out *innermost;
    bool is_doomed; /* every attempt is to fail, out to the outermost */
    progress_listener *listener;
    void *listener_argument;
    path_list files_read;
    context *scratch;
    context *owner; /* of a scratch context */
};

context *context_new(void) {
    context *ctx = calloc(1, sizeof *ctx);
    if (ctx)
        ctx->blocks.previous = ctx->blocks.next = &ctx->blocks;
    return ctx;
}

void context_free(context *ctx) {
    if (!ctx)
        return;
    for (size_t i = ctx->cleanups.count; i-- > 0;)
        ctx->cleanups.at[i].function(ctx->cleanups.at[i].argument);
    context_free(ctx->scratch);
    for (block *each = ctx->blocks.next, *next; each != &ctx->blocks; each = next) {
        next = each->next;
        free(each);
    }
    free(ctx);
}

void defer(context *ctx, void (*function)(void *), void *argument) {
    PUSH(ctx, ctx->cleanups, ((cleanup){function, argument}));
}

static OCC_NORETURN void run_out_of_memory(context *ctx) {
    ctx = ctx->owner ? ctx->owner : ctx;
    ctx->out_of_memory = true;
    ctx->is_doomed = true;
    give_up(ctx);
}

static void *adopt(context *ctx, block *fresh, size_t size) {
    if (!fresh)
        run_out_of_memory(ctx);
    *fresh = (block){&ctx->blocks, ctx->blocks.next, size};
    fresh->previous->next = fresh->next->previous = fresh;
    return fresh + 1;
}

void *heap_resize(context *ctx, void *old, size_t size) {
    if (size > PTRDIFF_MAX - sizeof(block))
        run_out_of_memory(ctx);
    for (int i = 0; !old && size >= SMALLEST_SPARE && i < SPARE_COUNT; i++) {
        block *spare = ctx->spares[i];
        if (spare && spare->size >= size) {
            ctx->spares[i] = NULL;
            return spare + 1;
        }
    }
    if (!old)
        return adopt(ctx, malloc(sizeof(block) + size), size);
    block *moved = realloc((block *)old - 1, sizeof(block) + size);
    if (!moved)
        run_out_of_memory(ctx);
    moved->size = size;
    moved->previous->next = moved->next->previous = moved;
    return moved + 1;
}

/* Page faults and TLB misses would otherwise be a third of the time for a large graph. */
static void ask_for_huge_pages(char *bytes, size_t size) {
    size_t skipped = -(uintptr_t)bytes % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE)
        (void)madvise(bytes + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *heap_table(context *ctx, size_t count, size_t size) {
    char *bytes = adopt(ctx, calloc(1, sizeof(block) + count * size), count * size);
    ask_for_huge_pages(bytes, count * size);
    return bytes;
}

void heap_free(context *ctx, void *old) {
    block *header = old ? (block *)old - 1 : NULL;
    for (int i = 0; header && header->size >= SMALLEST_SPARE && header->size <= LARGEST_SPARE &&
                    i < SPARE_COUNT;
         i++) {
        block *spare = ctx->spares[i];
        if (!spare || spare->size < header->size) {
            ctx->spares[i] = header;
            header = spare;
        }
    }
    if (!header)
        return;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    free(header);
}

static void add_chunk(context *ctx) {
    size_t size = SMALLEST_CHUNK + ctx->chunk_bytes / 2;
    size = size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
    ctx->chunk = ctx->free_bytes = heap_table(ctx, size, 1);
    ctx->free_count = size;
    ctx->chunk_bytes += size;
    FENCE_OFF(ctx->free_bytes, size);
}

void *allocate(context *ctx, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        run_out_of_memory(ctx);
    if (bytes > SMALLEST_CHUNK / 4)
        return adopt(ctx, calloc(1, sizeof(block) + bytes), bytes);
    size_t room =
        (bytes + FENCE_BYTES + alignof(max_align_t) - (bytes > 0)) & ~(alignof(max_align_t) - 1);
    if (room > ctx->free_count)
        add_chunk(ctx);
    OPEN_UP(ctx->free_bytes, bytes);
    ctx->free_bytes += room;
    ctx->free_count -= room;
    return ctx->free_bytes - room;
}

/* Only the last chunk is used again. Chunks grow, so one soon has room for any piece of work. */
context *empty_scratch(context *ctx) {
    if (!ctx->scratch) {
        if (!(ctx->scratch = context_new()))
            run_out_of_memory(ctx);
        ctx->scratch->owner = ctx;
    }
    context *scratch = ctx->scratch;
    if (scratch->chunk) {
        size_t used = (size_t)(scratch->free_bytes - scratch->chunk);
        OPEN_UP(scratch->chunk, used);
        scratch->free_bytes = memset(scratch->chunk, 0, used);
        scratch->free_count += used;
        FENCE_OFF(scratch->chunk, used);
    }
    return scratch;
}

void *duplicate(context *ctx, const void *bytes, size_t size) {
    void *copy = allocate(ctx, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *copy_struct(void *to, size_t size, const void *from, size_t from_size) {
    return memcpy(to, from, from_size < size ? from_size : size);
}

char *format_list(context *ctx, const char *pattern, va_list arguments) {
    char attempt_buffer[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(attempt_buffer, sizeof attempt_buffer, pattern, again);
    va_end(again);
    if (length < 0)
        run_out_of_memory(ctx);
    if ((size_t)length < sizeof attempt_buffer)
        return duplicate(ctx, attempt_buffer, (size_t)length);
    char *string = allocate(ctx, (size_t)length + 1, 1);
    (void)vsnprintf(string, (size_t)length + 1, pattern, arguments);
    return string;
}

char *format(context *ctx, const char *pattern, ...) {
    char *string;
    FORMAT_ARGUMENTS(string, ctx, pattern);
    return string;
}

const char *plural(context *ctx, int64_t count, const char *one, const char *many) {
    return format(ctx, "%lld %s", (long long)count, count == 1 ? one : many);
}

void warn(context *ctx, const char *pattern, ...) {
    diagnostic warning = {.is_error = false};
    FORMAT_ARGUMENTS(warning.message, ctx, pattern);
    PUSH(ctx, ctx->diagnostics, warning);
}

void report(context *ctx, const char *pattern, ...) {
    diagnostic error = {.is_error = true};
    FORMAT_ARGUMENTS(error.message, ctx, pattern);
    PUSH(ctx, ctx->diagnostics, error);
}

void fail(context *ctx, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, ctx, pattern);
    report(ctx, "%s", message);
    give_up(ctx);
}

void fail_for_good(context *ctx, const char *pattern, ...) {
    const char *message;
    FORMAT_ARGUMENTS(message, ctx, pattern);
    report(ctx, "%s", message);
    ctx->is_doomed = true;
    give_up(ctx);
}

void give_up(context *ctx) {
    if (ctx->innermost->unwind)
        ctx->innermost->unwind();
    longjmp(ctx->innermost->place, 1);
}

bool attempt(context *ctx, void (*function)(void *), void *argument) {
    way_out here, *const enclosing = ctx->innermost;
    here.unwind = NULL;
    ctx->innermost = &here;
    if (setjmp(here.place)) {
        ctx->innermost = enclosing;
        if (ctx->is_doomed && enclosing)
            give_up(ctx);
        ctx->is_doomed = false;
        return false;
    }
    function(argument);
    ctx->innermost = enclosing;
    return true;
}

void fail_through(context *ctx, void (*unwind)(void)) {
    ctx->innermost->unwind = unwind;
}

size_t diagnostic_count(const context *ctx) {
    return ctx->diagnostics.count + ctx->out_of_memory;
}

diagnostic diagnostic_at(const context *ctx, size_t position) {
    if (position < ctx->diagnostics.count)
        return ctx->diagnostics.at[position];
    return (diagnostic){true, "out of memory"};
}

void keep_diagnostics(context *ctx, size_t count) {
    if (count < ctx->diagnostics.count)
        ctx->diagnostics.count = count;
}

void listen_for_progress(context *ctx, progress_listener *listener, void *argument) {
    ctx->listener = listener;
    ctx->listener_argument = argument;
}

void note_progress(context *ctx, const char *activity, double fraction) {
    if (ctx->listener)
        ctx->listener(ctx->listener_argument, activity, fraction);
}

void note_file_read(context *ctx, const char *path) {
    PUSH(ctx, ctx->files_read, format(ctx, "%s", path));
}

const char *file_read_at(const context *ctx, size_t position) {
    return position < ctx->files_read.count ? ctx->files_read.at[position] : NULL;
}
