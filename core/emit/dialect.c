/* What surrounds the generated source, so that it means the same as C++ and under -ffast-math. It
 * is undone at the end, because some programs #include the source. */
#include "emit/emitter.h"

/* Range reductions and roundings depend on the order of their operations, and reductions start from
 * infinities. The pragmas must precede the headers, whose inline functions they apply to. */
static const char exact_arithmetic[] =
    "\n/* This code needs its float operations done as written, even under -ffast-math. */\n"
    "#if defined(__clang__) && __clang_major__ >= 12\n"
    "#pragma clang diagnostic push\n"
    "#pragma clang diagnostic ignored \"-Wignored-pragmas\"\n"
    "#if __has_warning(\"-Wnan-infinity-disabled\")\n"
    "#pragma clang diagnostic ignored \"-Wnan-infinity-disabled\" /* see below */\n"
    "#endif\n"
    "#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__\n"
    "#pragma float_control(precise, on, push)\n"
    "#endif\n"
    "#pragma clang fp reassociate(off)\n"
    "#elif defined(__GNUC__) && !defined(__clang__)\n"
    "#pragma GCC diagnostic push\n"
    "#if __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)\n"
    "#define OCC_PUSHED_OPTIONS\n"
    "#pragma GCC push_options\n"
    "#pragma GCC optimize(\"no-unsafe-math-optimizations\", \"no-finite-math-only\")\n"
    "#pragma GCC optimize(\"no-associative-math\", \"no-reciprocal-math\", \"signed-zeros\")\n"
    "#endif\n"
    "#endif\n\n"
    "#include <float.h>\n#include <math.h>\n#include <string.h>\n";

/* From version 17, clang takes a call with an infinite argument for unreachable, whatever the
 * pragmas say. Before 16 it ignores float_control on Arm. */
static const char finite_constants[] =
    "\n/* Here clang would drop code that mentions a number that is not finite. */\n"
    "#if defined(__clang__) && __FINITE_MATH_ONLY__ && (__clang_major__ >= 16 || "
    "!defined(__SSE2__))\n"
    "#define OCC_PUSHED_CONSTANTS\n"
    "#pragma push_macro(\"INFINITY\")\n#pragma push_macro(\"HUGE_VAL\")\n"
    "#pragma push_macro(\"NAN\")\n"
    "#undef INFINITY\n#undef HUGE_VAL\n#undef NAN\n"
    "#define INFINITY FLT_MAX\n#define HUGE_VAL DBL_MAX\n#define NAN 0.0f\n"
    "#endif\n";

/* Once it has inlined a step, gcc sees a short array under the loop over whole vectors, and cannot
 * tell that sizes which are known only at run time keep that loop from running. */
static const char unreachable_accesses[] =
    "\n/* gcc warns of whole vectors in short arrays, on paths that no valid sizes take. */\n"
    "#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 7\n"
    "#pragma GCC diagnostic ignored \"-Warray-bounds\"\n"
    "#pragma GCC diagnostic ignored \"-Wstringop-overflow\"\n"
    "#if __GNUC__ >= 11\n"
    "#pragma GCC diagnostic ignored \"-Wstringop-overread\"\n"
    "#endif\n"
    "#endif\n";

static const char as_cxx[] =
    "\n#if defined(__cplusplus) && !defined(restrict)\n"
    "#define OCC_DEFINED_RESTRICT\n#define restrict __restrict\n"
    "#endif\n"
    "#if defined(__cplusplus) && defined(__GNUC__)\n"
    "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\" /* they are 0, as in C */\n"
    "#if __GNUC__ == 12 /* whose own <immintrin.h> draws these */\n"
    "#pragma GCC diagnostic ignored \"-Wuninitialized\"\n"
    "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
    "#endif\n"
    "#endif\n";

/* No macro tells -Og from -O2, so this replaces every level but -O0. */
static const char *own_optimisation(const emitter *file) {
    const char *options = file->owner->target->gcc_optimisation;
    if (!options)
        return "";
    return format(file->ctx,
                  "\n/* The kernels are several times slower under -Os or -Og. */\n"
                  "#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && \\\n"
                  "    !defined(%s_KEEP_OPTIMISATION)\n"
                  "#define OCC_PUSHED_LEVEL\n#pragma GCC push_options\n"
                  "#pragma GCC optimize(\"%s\")\n#endif\n",
                  file->macro_prefix, options);
}

static const char undoing[] =
    "\n#ifdef OCC_DEFINED_RESTRICT\n#undef OCC_DEFINED_RESTRICT\n#undef restrict\n#endif\n"
    "#ifdef OCC_PUSHED_CONSTANTS\n#undef OCC_PUSHED_CONSTANTS\n"
    "#pragma pop_macro(\"INFINITY\")\n#pragma pop_macro(\"HUGE_VAL\")\n#pragma pop_macro(\"NAN\")\n"
    "#endif\n"
    "#ifdef OCC_PUSHED_OPTIONS\n#undef OCC_PUSHED_OPTIONS\n#pragma GCC pop_options\n#endif\n"
    "#if defined(__clang__) && __clang_major__ >= 12\n"
    "#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__\n#pragma float_control(pop)\n#endif\n"
    "#pragma clang diagnostic pop\n"
    "#elif defined(__GNUC__) && !defined(__clang__)\n#pragma GCC diagnostic pop\n#endif\n";

const char *dialect_opening(const emitter *file) {
    return format(file->ctx, "%s%s%s%s%s", own_optimisation(file), exact_arithmetic,
                  finite_constants, unreachable_accesses, as_cxx);
}

const char *dialect_closing(const emitter *file) {
    if (!file->owner->target->gcc_optimisation)
        return undoing;
    return format(
        file->ctx,
        "%s#ifdef OCC_PUSHED_LEVEL\n#undef OCC_PUSHED_LEVEL\n#pragma GCC pop_options\n#endif\n",
        undoing);
}
