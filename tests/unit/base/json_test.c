#include "base/json.h"
#include "support.h"

START_TEST(any_bytes_become_a_valid_string) {
    const char *bytes = "\"é😀\xC0\x80\xED\xA0\x80\xE2";
    json_t *root = json_root(ctx, json_object());
    json_put(ctx, root, "\xFF", json_text(ctx, bytes));
    ck_assert_str_eq(json_print(ctx, root),
                     "{\n \"\uFFFD\": \"\\\"é😀\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\"\n}");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_bytes_become_a_valid_string);
}
