#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/output.h"
#include "support.h"

static size_t entries_here(void) {
    glob_t found;
    ck_assert_int_eq(glob("*", GLOB_PERIOD, NULL, &found), 0);
    size_t count = found.gl_pathc - 2; /* less . and .. */
    globfree(&found);
    return count;
}

START_TEST(nothing_shows_until_the_commit) {
    output_file *file = begin_output(ctx, "a/b/new.c");
    write_output(file, "....tail", 8);
    rewrite_output(file, 0, "head", 4);
    write_output(file, "!", 1);
    ck_assert_uint_eq(entries_here(), 0);
    commit_outputs((output_file *[]){NULL, file}, 2);
    ck_assert_str_eq(read_file("a/b/new.c"), "headtail!");
}

static void write_old_and_second(void *unused) {
    (void)unused;
    output_file *files[] = {begin_output(ctx, "old"), begin_output(ctx, "second")};
    write_output(files[0], "new", 3);
    write_output(files[1], (char[2000]){0}, 2000);
    commit_outputs(files, 2);
}

static void assert_failure_changes_nothing(const char *reason) {
    write_file("old", "old", 3);
    size_t before = entries_here();
    assert_contains(error_of(write_old_and_second, NULL), reason);
    ck_assert_str_eq(read_file("old"), "old");
    ck_assert_uint_eq(entries_here(), before);
}

START_TEST(a_folder_in_the_way_changes_nothing) {
    ck_assert_int_eq(mkdir("second", 0700), 0);
    assert_failure_changes_nothing("cannot write second: Is a directory");
}

START_TEST(running_out_of_room_changes_nothing) {
    (void)signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1999, 1999}), 0);
    assert_failure_changes_nothing("cannot write second: File too large");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, nothing_shows_until_the_commit);
    tcase_add_test(tests, a_folder_in_the_way_changes_nothing);
    tcase_add_test(tests, running_out_of_room_changes_nothing);
}
