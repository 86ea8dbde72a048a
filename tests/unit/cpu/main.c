#include <stdlib.h>
#include <string.h>

#include "fixtures.h"

enum { SKIPPED = 77 };

static bool cpu_runs(const char *back_end) {
#if defined(__x86_64__)
    if (!strcmp(back_end, "avx2"))
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (!strcmp(back_end, "avx512"))
        return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    return back_end != NULL;
}

int main(int argc, char **argv) {
    if (argc > 1 && !cpu_runs(argv[1]))
        return SKIPPED;
    Suite *suite = suite_create("cpu");
    TCase *cases[] = {vec_tests(), gemm_tests(), conv_tests(), attention_tests()};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tcase_add_checked_fixture(cases[i], NULL, free_floats);
        tcase_set_timeout(cases[i], 120);
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
