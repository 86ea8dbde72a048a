/* What the unit tests share. Each test runs in a process and an empty folder of its own. */
#ifndef ONNXCC_TEST_SUPPORT_H
#define ONNXCC_TEST_SUPPORT_H

#include <check.h>
#include <string.h>

#undef fail /* an old name in Check, and a function of ours */

#include "base/list.h"

/* A fresh one for each test. A failure outside error_of crashes the test. */
extern context *ctx;

/* Each test file defines this. */
void add_tests(TCase *tests);

/* The last error that `function` fails with; the test fails if there is none. */
const char *error_of(void (*function)(void *), const void *argument);
/* Calls `function`; the test fails with its error if there is one. */
void must_succeed(void (*function)(void *), const void *argument);
void write_file(const char *path, const void *bytes, size_t size);
/* As a string; NULL if there is no such file. */
const char *read_file(const char *path);

#define assert_contains(whole, part)                                                               \
    do {                                                                                           \
        const char *searched = (whole);                                                            \
        ck_assert_msg(strstr(searched, part), "no \"%s\" in \"%s\"", part, searched);              \
    } while (0)

#endif
