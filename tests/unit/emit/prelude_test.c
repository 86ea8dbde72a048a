#include "emit/ctext/prelude.h"
#include "emit/ctext/runtime.h"
#include "support.h"

#define SOURCE(name, code) (&(const occ_source){name, code})
#define SOURCES(...) ((const occ_source *const[]){__VA_ARGS__, NULL})

static const char *printed(prelude *all) {
    text out = {.ctx = ctx};
    prelude_print(all, &out);
    return text_string(&out);
}

/* What is printed of `code` for its function f. */
static const char *cut(const char *code) {
    prelude *all = prelude_new(ctx);
    const occ_source *const *sources = SOURCES(SOURCE("k.c", code));
    prelude_use(all, sources, "f");
    return printed(all);
}

START_TEST(keeps_what_is_reached_with_its_comment) {
    ck_assert_str_eq(cut("/* The file. */\n#ifndef K_H\n#define K_H\n\n#include <math.h>\n"
                         "#include <onnxcc/epilogue.h>\n#include \"local.h\"\n\n"
                         "/* Not used. */\nstatic int other(void) { return 1; }\n\n"
                         "/* A heading. */\n\n// Two\n// lines.\n#define TWO \\\n 2 /* beside */\n"
                         "static int f(void) { return TWO; /* other() */ puts(\"other\"); }\n"
                         "#endif\n"),
                     "#include <math.h>\n\n// Two\n// lines.\n#define TWO \\\n 2 /* beside */\n\n"
                     "static int f(void) { return TWO; /* other() */ puts(\"other\"); }\n");
}

START_TEST(a_library_is_listed_once_and_not_printed) {
    prelude *all = prelude_new(ctx);
    prelude_use(all,
                SOURCES(SOURCE("unused.h", "#pragma onnxcc library other\n"),
                        SOURCE("k.c", "#pragma onnxcc library usb-1.0 /* why */\n"
                                      "#pragma onnxcc library z\n#pragma onnxcc library z\n"
                                      "static void f(void) {}\n")),
                "f");
    ck_assert_str_eq(prelude_libraries(all), "-lusb-1.0 -lz");
    ck_assert_str_eq(printed(all), "static void f(void) {}\n");
}

START_TEST(a_kernel_can_name_a_status) {
    prelude *all = prelude_new(ctx);
    prelude_share(all, status_sources);
    prelude_use(all, SOURCES(SOURCE("k.c", "static int f(void) { return OCC_BAD_VALUE; }\n")), "f");
    assert_contains(printed(all), "} occ_status;");
}

static const char *const definitions_of_x[] = {
    "enum { w = 1 << 2, x };",
    "typedef enum e { w, x = (1, 2) } t;",
    "typedef struct { int a, b; } x;",
    "struct x { int a; };",
    "typedef float x __attribute__((vector_size(32)));",
    "typedef int (*x)(int a);",
    "static const float x[2][N] = {{1, 2}, {3}};",
    "static const int w = 1, x = 2;",
    "static const struct p { int a; } x = {1};",
    "static inline __attribute__((always_inline)) const char *x(int a) { return \"}\"; }",
    "__attribute__((target(\"avx2\"))) static struct p x(void) { return (struct p){'}'}; }",
    "DEFINE_SORT(x, float)",
};

START_TEST(finds_each_kind_of_definition) {
    const char *user = "static void f(void) { g(x); }\n";
    const char *code = format(ctx, "%s\nint unused;\n%s", definitions_of_x[_i], user);
    assert_contains(cut(code), definitions_of_x[_i]);
    ck_assert_ptr_null(strstr(cut(code), "unused"));
}

static const char *const namesakes[] = {
    "static void f(int row) { g(row); }",
    "static void f(const float *restrict row) { g(row); }",
    "static void f(void) { float a, *row = 0; g(row); }",
    "static void f(struct s *p) { g(p->row, (*p).row); }",
    "typedef struct { ptrdiff_t a, row; } f;",
    "#define f(row) (row + 1)",
};

START_TEST(a_local_name_does_not_reach_a_function) {
    const char *code = format(ctx, "static void row(void) {}\n%s\n", namesakes[_i]);
    ck_assert_str_eq(cut(code), format(ctx, "%s\n", namesakes[_i]));
}

START_TEST(a_function_pointer_and_a_factor_are_uses) {
    const char *out = cut("static void g(void) {}\nstatic const int k[1] = {2};\n"
                          "static int f(int a) { h(g, 1); return a * k[0]; }\n");
    assert_contains(out, "void g(void)");
    assert_contains(out, "k[1]");
}

START_TEST(conditions_stay_around_what_is_kept) {
    ck_assert_str_eq(cut("#define WIDE 1\n#if WIDE\n#include <a.h>\n#endif\n"
                         "#if A\nint unused;\n#elif B\n#ifdef C\n#define N 1\n#endif\n"
                         "#else\n#define N 2\n#endif\n#if D\nint too;\n#endif\nint f = N;\n"),
                     "#define WIDE 1\n\n#if WIDE\n#include <a.h>\n#endif\n\n"
                     "#if A\n#elif B\n#ifdef C\n#define N 1\n#endif\n#else\n#define N 2\n#endif\n\n"
                     "int f = N;\n");
}

START_TEST(mutual_recursion_keeps_its_prototype) {
    const char *code = "static void g(void);\nstatic void f(void) { g(); }\n"
                       "static void g(void) { f(); }\n";
    ck_assert_str_eq(cut(code), code);
}

START_TEST(identical_definitions_come_once_and_others_are_renamed) {
    const occ_source *header = SOURCE("h.h", "#include <math.h>\nint same(void) { return 0; }\n");
    const char *user = "int f(void) { return N + same(); }\n";
    const occ_source *const *a =
        SOURCES(header, SOURCE("a.c", format(ctx, "#define N 1\n%s", user)));
    const occ_source *const *b =
        SOURCES(header, SOURCE("b.c", format(ctx, "#define N 2\n%s", user)));
    const occ_source *const *a_again = SOURCES(a[0], a[1]);
    prelude *all = prelude_new(ctx);
    ck_assert_str_eq(prelude_use(all, a, "f"), "f");
    ck_assert_str_eq(prelude_use(all, b, "f"), "f_2");
    ck_assert_str_eq(prelude_use(all, a_again, "f"), "f");
    ck_assert(prelude_takes(all, "f_2") && prelude_takes(all, "N") && !prelude_takes(all, "g"));
    ck_assert_str_eq(printed(all), "#include <math.h>\n\nint same(void) { return 0; }\n\n"
                                   "#define N 1\n\nint f(void) { return N + same(); }\n\n"
                                   "#define N_2 2\n\nint f_2(void) { return N_2 + same(); }\n");
}

START_TEST(shared_definitions_keep_their_names_and_come_in_order_of_use) {
    const occ_source *const *shared =
        SOURCES(SOURCE("a.h", "int a(void) { return z(); }\n"),
                SOURCE("b.h", "#include <string.h>\nint b(void) { return 2; }\n"),
                SOURCE("z.h", "int z(void) { return 1; }\n"));
    const occ_source *const *own = SOURCES(SOURCE("k.c", "int z(void) { return 3; }\n"));
    prelude *all = prelude_new(ctx);
    prelude_share(all, shared);
    ck_assert(prelude_shares(all, "b") && !prelude_shares(all, "k"));
    ck_assert_str_eq(prelude_use(all, own, "z"), "z_2");
    prelude_use_mentioned(all, "a(\"b\"); /* b */ p->b;");
    ck_assert_str_eq(printed(all), "int z(void) { return 1; }\nint a(void) { return z(); }\n"
                                   "int z_2(void) { return 3; }\n");
}

START_TEST(a_provided_header_brings_the_shared_includes) {
    prelude *all = prelude_new(ctx);
    prelude_share(all, SOURCES(SOURCE("vec_any.h", "#include <stdbool.h>\nint unused;\n")));
    prelude_use(all, SOURCES(SOURCE("k.c", "#include \"vec.h\"\nbool f;\n")), "f");
    ck_assert_str_eq(printed(all), "#include <stdbool.h>\n\nbool f;\n");
}

START_TEST(the_runtime_has_the_epilogue) {
    prelude *all = prelude_new(ctx);
    prelude_share(all, runtime_sources);
    prelude_use(all, NULL, "occ_finish_tile");
    assert_contains(printed(all), "} occ_epilogue;");
}

static void use_missing(void *unused) {
    (void)unused;
    cut("int g;");
}

START_TEST(a_missing_name_is_an_error) {
    assert_contains(error_of(use_missing, NULL), "'f'");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, keeps_what_is_reached_with_its_comment);
    tcase_add_test(tests, a_library_is_listed_once_and_not_printed);
    tcase_add_test(tests, a_kernel_can_name_a_status);
    tcase_add_loop_test(tests, finds_each_kind_of_definition, 0, COUNT_OF(definitions_of_x));
    tcase_add_loop_test(tests, a_local_name_does_not_reach_a_function, 0, COUNT_OF(namesakes));
    tcase_add_test(tests, a_function_pointer_and_a_factor_are_uses);
    tcase_add_test(tests, conditions_stay_around_what_is_kept);
    tcase_add_test(tests, mutual_recursion_keeps_its_prototype);
    tcase_add_test(tests, identical_definitions_come_once_and_others_are_renamed);
    tcase_add_test(tests, shared_definitions_keep_their_names_and_come_in_order_of_use);
    tcase_add_test(tests, a_provided_header_brings_the_shared_includes);
    tcase_add_test(tests, the_runtime_has_the_epilogue);
    tcase_add_test(tests, a_missing_name_is_an_error);
}
