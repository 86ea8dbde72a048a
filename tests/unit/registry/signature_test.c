#include "registry/signature.h"
#include "support.h"

#define BIT(type) (UINT64_C(1) << (type))

static void parse(void *spelling) {
    parse_signature(ctx, "Op", spelling);
}

static int parse_versions(const occ_version *versions) {
    for (; versions->since; versions++)
        if (versions->signature)
            must_succeed(parse, versions->signature);
    return 1;
}

START_TEST(every_standard_signature_parses) {
    int operators = 0;
#define OCC_SCHEMA(variable, domain, name, newest_opset, ...)                                      \
    operators += parse_versions((const occ_version[]){__VA_ARGS__, {0, NULL}})
#include <onnxcc/kit/schemas.h>
    ck_assert_int_gt(operators, 200);
}

START_TEST(attributes_have_kinds_and_defaults) {
    const signature *parsed = parse_signature(
        ctx, "Op",
        "<a: float = 1e-5, b?: ints, c: graph, d: strings = [\"x\", \"\\\"\"]> () -> ()");
    const attribute_rule *rules = parsed->attributes.at;
    ck_assert_float_eq(rules[0].fallback->floats[0], 1e-5F);
    ck_assert(!rules[0].required && !rules[1].required && !rules[1].fallback && rules[2].required);
    ck_assert_int_eq(rules[2].kind, ATTRIBUTE_GRAPH);
    ck_assert_int_eq(rules[3].fallback->count, 2);
    ck_assert_str_eq(rules[3].fallback->strings[1], "\"");
}

START_TEST(operands_share_a_variable) {
    const signature *parsed =
        parse_signature(ctx, "Op",
                        "(x: T, n?: int32 | int64, rest?...: ~T) -> (y: T, z...: any) "
                        "where T: float | seq(int8 | bool) | optional(seq(double))");
    const operand_rule *in = parsed->inputs.at, *out = parsed->outputs.at;
    ck_assert(in[0].types == out[0].types && in[0].shares_type && out[0].shares_type);
    ck_assert(in[2].types == in[0].types && !in[2].shares_type && in[2].optional && in[2].variadic);
    ck_assert_str_eq(in[1].types->spelling, "int32 | int64");
    ck_assert_uint_eq(in[0].types->tensors, BIT(OCC_FLOAT));
    ck_assert_uint_eq(in[0].types->sequences, BIT(OCC_INT8) | BIT(OCC_BOOL));
    ck_assert_uint_eq(in[0].types->optional_sequences, BIT(OCC_DOUBLE));
    ck_assert(out[1].types->maps && out[1].types->tensors & BIT(OCC_LAST_TENSOR_TYPE));
}

START_TEST(values_are_read_as_their_rules_say) {
    const signature *rules = parse_signature(ctx, "Op", "<a?: float, b?: ints> () -> ()");
    attribute_list read = parse_attributes(ctx, "Op", rules, "<b = [-9223372036854775808], a = 2>");
    ck_assert_int_eq(read.at[0].ints[0], INT64_MIN);
    ck_assert_float_eq(read.at[1].floats[0], 2);
    ck_assert_uint_eq(parse_attributes(ctx, "Op", rules, "").count, 0);
}

static const char *const mistakes[][2] = {
    {"(x: T) -> (y: T)", "where T"},
    {"(x: float) (y: float)", "'->' at column 12"},
    {"<a: integer> () -> ()", "a kind of attribute at column 5"},
    {"<a: string = \"x> () -> ()", "'\"'"},
    {"(x...: float, y: float) -> ()", "no operand after"},
    {"(x: T) -> () where T: flaot", "a type at column 23"},
};

START_TEST(a_mistake_is_placed) {
    assert_contains(error_of(parse, mistakes[_i][0]), mistakes[_i][1]);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_standard_signature_parses);
    tcase_add_test(tests, attributes_have_kinds_and_defaults);
    tcase_add_test(tests, operands_share_a_variable);
    tcase_add_test(tests, values_are_read_as_their_rules_say);
    tcase_add_loop_test(tests, a_mistake_is_placed, 0, COUNT_OF(mistakes));
}
