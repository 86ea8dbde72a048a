#include "base/json.h"
#include "support.h"

START_TEST(any_bytes_become_a_valid_string) {
    text out = {.ctx = ctx};
    text_add_json_string(&out, "\"\\\né😀\xC0\x80\xED\xA0\x80\xE2");
    ck_assert_str_eq(text_string(&out),
                     "\"\\\"\\\\\\u000aé😀\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\"");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_bytes_become_a_valid_string);
}
