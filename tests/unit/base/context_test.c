#include "base/context.h"
#include "support.h"

START_TEST(scratch_memory_is_used_again_and_zeroed) {
    char *first = memset(allocate(empty_scratch(ctx), 100, 1), 'x', 100);
    const char *lasting = format(ctx, "lasts");
    char *second = allocate(empty_scratch(ctx), 100, 1);
    ck_assert_ptr_eq(second, first);
    ck_assert_mem_eq(second, (char[100]){0}, 100);
    ck_assert_str_eq(lasting, "lasts");
}
END_TEST

static void ask_for_too_much(void *argument) {
    (void)argument;
    (void)allocate(empty_scratch(ctx), SIZE_MAX, 2);
}

START_TEST(running_out_of_scratch_memory_fails_the_job) {
    ck_assert_str_eq(error_of(ask_for_too_much, NULL), "out of memory");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, scratch_memory_is_used_again_and_zeroed);
    tcase_add_test(tests, running_out_of_scratch_memory_fails_the_job);
}
