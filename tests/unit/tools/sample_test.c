#include "sample_kernel.h"
#include "support.h"

START_TEST(types_are_spelled_one_way) {
    const char *const expected[] = {"float *", "const float *", "const sample_shape *", "float",
                                    "bool"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_str_eq(scale_kernel.parameters[i], expected[i]);
    ck_assert_ptr_null(scale_kernel.parameters[COUNT_OF(expected)]);
    ck_assert_str_eq(pick_kernel.result, "const char *");
    ck_assert_str_eq(pick_kernel.parameters[0], "const char *const *");
    ck_assert_ptr_null(half_kernel.parameters[0]);
}

START_TEST(invoke_passes_and_returns_each_kind_of_word) {
    float x[] = {1, 2}, y[2];
    sample_shape shape = {2};
    const occ_word arguments[] = {{y}, {x}, {&shape}, {.real = 1.5}, {.integer = 1}};
    ck_assert_int_eq(scale_kernel.invoke(arguments).integer, -1);
    ck_assert_float_eq(y[1], -3);
    ck_assert_double_eq(half_kernel.invoke(NULL).real, 0.5);
    assert_contains(pick_kernel.invoke((occ_word[]){{NULL}, {.integer = -1}}).pointer, "quoted");
}

START_TEST(sources_are_the_files_with_includes_first) {
    ck_assert_str_eq(scale_kernel.sources[0]->name, "sample_types.h");
    ck_assert_ptr_eq(scale_kernel.sources[1], &sample_kernel_source);
    ck_assert_ptr_null(scale_kernel.sources[2]);
    assert_contains(sample_kernel_source.text, "? \"a \\\"quoted\\\" \\\\ é\" : strings[which];\n");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, types_are_spelled_one_way);
    tcase_add_test(tests, invoke_passes_and_returns_each_kind_of_word);
    tcase_add_test(tests, sources_are_the_files_with_includes_first);
}
