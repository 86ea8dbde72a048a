#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "tools/run/scratch.h"

context *ctx;

static const char *last_message(void) {
    return diagnostic_count(ctx) ? diagnostic_at(ctx, diagnostic_count(ctx) - 1).message : "";
}

const char *error_of(void (*function)(void *), const void *argument) {
    ck_assert_msg(!attempt(ctx, function, (void *)argument), "it did not fail");
    return last_message();
}

void must_succeed(void (*function)(void *), const void *argument) {
    if (!attempt(ctx, function, (void *)argument))
        ck_abort_msg("%s", last_message());
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

const char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    text content = {.ctx = ctx};
    for (int c; (c = fgetc(file)) != EOF;)
        text_add_char(&content, (char)c);
    (void)fclose(file);
    return text_string(&content);
}

static void enter_scratch(void *unused) {
    (void)unused;
    ck_assert_int_eq(chdir(make_scratch(ctx)->path), 0);
}

static void set_up(void) {
    ctx = context_new();
    must_succeed(enter_scratch, NULL);
}

static void tear_down(void) {
    context_free(ctx);
}

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_tests(tests);
    Suite *suite = suite_create("onnxcc");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
