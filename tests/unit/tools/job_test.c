#include <onnxcc/onnxcc.h>

#include "support.h"

START_TEST(a_job_outlives_its_failures) {
    onnxcc_job *job = onnxcc_new();
    ck_assert_int_eq(onnxcc_set(job, "--thread", "2"), ONNXCC_MISUSED);
    assert_contains(onnxcc_message_at(job, 0).text, "did you mean '--threads'?");

    ck_assert_int_eq(onnxcc_run(job, "absent.c", NULL, "out"), ONNXCC_REFUSED);
    ck_assert_uint_eq(onnxcc_message_count(job), 1);
    ck_assert(onnxcc_message_at(job, 0).is_error);
    assert_contains(onnxcc_message_at(job, 0).text, "cannot open absent.c");

    ck_assert_int_eq(onnxcc_set(job, "--no-default-plugins", NULL), ONNXCC_DONE);
    ck_assert_int_eq(onnxcc_list_operators(job), ONNXCC_DONE);
    ck_assert_uint_eq(onnxcc_message_count(job), 0);
    assert_contains(onnxcc_report(job), "0 operators");
    onnxcc_free(job);
}

START_TEST(jobs_share_nothing) {
    onnxcc_job *first = onnxcc_new(), *second = onnxcc_new();
    ck_assert_int_eq(onnxcc_set(first, "--plugin-dir", "absent"), ONNXCC_DONE);
    ck_assert_int_eq(onnxcc_list_operators(first), ONNXCC_REFUSED);
    ck_assert_int_eq(onnxcc_list_operators(second), ONNXCC_DONE);
    ck_assert_uint_eq(onnxcc_message_count(first), 1);
    onnxcc_free(first);
    onnxcc_free(second);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_job_outlives_its_failures);
    tcase_add_test(tests, jobs_share_nothing);
}
