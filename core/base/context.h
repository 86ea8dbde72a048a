/* What one job owns: its memory, its diagnostics, and the way out when it fails. */
#ifndef ONNXCC_CONTEXT_H
#define ONNXCC_CONTEXT_H

#include <stdarg.h>

#include <onnxcc/types.h>

typedef struct context context;

/* NULL when out of memory. */
context *context_new(void);
/* Runs the deferred functions, last first, and frees all memory. */
void context_free(context *ctx);
void defer(context *ctx, void (*function)(void *), void *argument);

/* Zeroed memory that lasts as long as the context. Running out fails the job. */
void *allocate(context *ctx, size_t count, size_t size);
#define NEW(ctx, type) ((type *)allocate(ctx, 1, sizeof(type)))
#define NEW_ARRAY(ctx, type, count) ((type *)allocate(ctx, count, sizeof(type)))
/* A context for memory alone, whose memory only lasts until this is next called. */
context *empty_scratch(context *ctx);
/* A copy, followed by a NUL. */
void *duplicate(context *ctx, const void *bytes, size_t size);
/* Into a zeroed struct, from a plugin's, which may be from headers that gave it fewer members. */
void *copy_struct(void *to, size_t size, const void *from, size_t from_size);
char *format(context *ctx, const char *pattern, ...) OCC_PRINTF(2, 3);
char *format_list(context *ctx, const char *pattern, va_list arguments) OCC_PRINTF(2, 0);
/* In a function whose `...` follows `pattern`: assigns the formatted text to `result`. */
#define FORMAT_ARGUMENTS(result, ctx, pattern)                                                     \
    do {                                                                                           \
        va_list format_arguments;                                                                  \
        va_start(format_arguments, pattern);                                                       \
        (result) = format_list(ctx, pattern, format_arguments);                                    \
        va_end(format_arguments);                                                                  \
    } while (0)
/* "1 node", "2 nodes" */
const char *plural(context *ctx, int64_t count, const char *one, const char *many);

/* Large blocks, not zeroed, that can be given back early. `block` may be NULL. */
void *heap_resize(context *ctx, void *block, size_t size);
/* The same, but zeroed, for what will be read in no order. */
void *heap_table(context *ctx, size_t count, size_t size);
void heap_free(context *ctx, void *block);

typedef struct {
    bool is_error;
    const char *message; /* may go on over more lines, such as one that starts with "hint: " */
} diagnostic;

void warn(context *ctx, const char *pattern, ...) OCC_PRINTF(2, 3);
/* Records an error and goes on. */
void report(context *ctx, const char *pattern, ...) OCC_PRINTF(2, 3);
/* Records an error and leaves the innermost `attempt`. */
OCC_NORETURN void fail(context *ctx, const char *pattern, ...) OCC_PRINTF(2, 3);
/* Leaves the innermost `attempt`, for errors that are already recorded. */
OCC_NORETURN void give_up(context *ctx);
/* Records an error and leaves every `attempt` but the outermost: for limits, and lack of memory. */
OCC_NORETURN void fail_for_good(context *ctx, const char *pattern, ...) OCC_PRINTF(2, 3);
/* False if `function` failed. Everything that can fail runs inside one of these. */
bool attempt(context *ctx, void (*function)(void *), void *argument);
/* Until it is set to NULL, a failure in the innermost `attempt` calls `unwind`, which does not
 * return. Whoever catches that must `give_up`. */
void fail_through(context *ctx, void (*unwind)(void));

size_t diagnostic_count(const context *ctx);
diagnostic diagnostic_at(const context *ctx, size_t position);
/* Drops all but the first `count`, after an attempt whose failure does not matter. */
void keep_diagnostics(context *ctx, size_t count);

/* `activity` is NULL when all is done, and `fraction` is negative if that is not known. */
typedef void progress_listener(void *argument, const char *activity, double fraction);
void listen_for_progress(context *ctx, progress_listener *listener, void *argument);
void note_progress(context *ctx, const char *activity, double fraction);

/* For --depfile. */
void note_file_read(context *ctx, const char *path);
/* NULL past the last. */
const char *file_read_at(const context *ctx, size_t position);

#endif
