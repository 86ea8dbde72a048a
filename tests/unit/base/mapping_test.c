#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapping.h"
#include "support.h"

enum { SIZE = 1 << 18 };

static const volatile uint8_t *map_ones(context *owner) {
    static char ones[SIZE];
    write_file("data", memset(ones, 1, SIZE), SIZE);
    return load_file(owner, "data").at;
}

static void check_files(void *unused) {
    (void)unused;
    require_unchanged_files(ctx);
}

START_TEST(lost_bytes_are_an_error) {
    const volatile uint8_t *bytes = map_ones(ctx);
    ck_assert_int_eq(truncate("data", 1), 0);
    ck_assert_int_eq(unlink("data"), 0);
    ck_assert_int_eq(bytes[SIZE - 1], 0);
    ck_assert_int_eq(bytes[0], 1);
    assert_contains(error_of(check_files, NULL), "data was truncated");
}

START_TEST(a_file_that_is_replaced_stays_whole) {
    const volatile uint8_t *bytes = map_ones(ctx);
    write_file("other", "x", 1);
    ck_assert_int_eq(rename("other", "data"), 0);
    ck_assert_int_eq(bytes[SIZE - 1], 1);
    must_succeed(check_files, NULL);
}

static sigjmp_buf after_fault;

static void host_handler(int number) {
    siglongjmp(after_fault, number);
}

START_TEST(the_host_keeps_its_faults_and_its_handler) {
    ck_assert_int_eq(sigaction(SIGBUS, &(struct sigaction){.sa_handler = host_handler}, NULL), 0);
    context *job = context_new();
    map_ones(job);
    write_file("empty", "", 0);
    const volatile char *own = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, open("empty", O_RDONLY), 0);
    if (!sigsetjmp(after_fault, true))
        ck_abort_msg("read %d past the end", own[0]);
    context_free(job);
    ck_assert(signal(SIGBUS, SIG_DFL) == host_handler);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, lost_bytes_are_an_error);
    tcase_add_test(tests, a_file_that_is_replaced_stays_whole);
    tcase_add_test(tests, the_host_keeps_its_faults_and_its_handler);
}
