#include <stdint.h>
#include <string.h>

#include "fixtures.h"
#include "vec.h"

static const float special[] = {
    0.0f,   -0.0f,   0.5f,    -0.5f,  1.0f,   -1.0f,   1.5f,  2.5f,   -2.5f,    88.72f,    88.8f,
    -87.4f, -103.9f, -104.1f, 1e-45f, 1e-38f, 3.4e38f, 1e10f, -1e10f, INFINITY, -INFINITY, NAN};

static const struct {
    const char *name;
    vf (*vector)(vf);
    double (*exact)(double);
    double ulps;
} unary[] = {
    {"exp", vf_exp, exp, 4},           {"expm1", vf_expm1, expm1, 4}, {"log", vf_log, log, 4},
    {"log1p", vf_log1p, log1p, 4},     {"tanh", vf_tanh, tanh, 4},    {"erf", vf_erf, erf, 4},
    {"sqrt", vf_sqrt, sqrt, 0},        {"floor", vf_floor, floor, 0}, {"ceil", vf_ceil, ceil, 0},
    {"round", vf_round, nearbyint, 0}, {"abs", vf_abs, fabs, 0},      {"sin", vf_sin, sin, 4},
    {"cos", vf_cos, cos, 4},           {"asin", vf_asin, asin, 4},    {"acos", vf_acos, acos, 4},
    {"atan", vf_atan, atan, 4},        {"sinh", vf_sinh, sinh, 4},    {"cosh", vf_cosh, cosh, 4}};

static float first_lane(vf x) {
    float lane;
    vf_store_n(&lane, x, 1);
    return lane;
}

static void check_unary(int which, float x) {
    const float got = first_lane(unary[which].vector(vf_splat(x)));
    const double exact = unary[which].exact(x);
    const float nearest = (float)exact, size = fabsf(nearest);
    const double allowed = unary[which].ulps * (nextafterf(size, INFINITY) - size);
    const bool right = isnan(exact) ? isnan(got)
                                    : !signbit(got) == !signbit(nearest) &&
                                          (got == nearest || fabs(got - exact) <= allowed);
    if (!right)
        ck_abort_msg("%s(%.9g) is %.9g, not %.9g", unary[which].name, x, got, exact);
}

START_TEST(functions_keep_their_stated_error) {
    for (size_t i = 0; i < COUNT_OF(special); i++)
        check_unary(_i, special[i]);
    for (uint32_t bits = 0; bits < UINT32_MAX - 20011; bits += 20011) {
        float x;
        memcpy(&x, &bits, sizeof x);
        check_unary(_i, x);
    }
}
END_TEST

START_TEST(tanh_for_streams_keeps_its_stated_error) {
    for (int i = -3000; i < 3000; i++) {
        const float x = (float)i / 127;
        ck_assert(fabs(first_lane(vf_tanh_soon(vf_splat(x))) - tanh((double)x)) <= 3e-7);
    }
}
END_TEST

START_TEST(tanh_keeps_its_gap_to_1) {
    for (int i = 0; i < 500; i++) {
        const float x = 3 + (float)i / 100;
        ck_assert(fabs(first_lane(vf_tanh(vf_splat(x))) - tanh((double)x)) <= 0.55 * 0x1p-24);
    }
}
END_TEST

START_TEST(tanh_of_doubles_keeps_its_stated_error) {
    for (int i = -6000; i < 1000; i++) {
        const double x = exp(i / 150.0), exact = (double)tanhl(x);
        ck_assert(fabs(scalar_tanh_double(x) - exact) <= 4 * (exact - nextafter(exact, 0)));
        ck_assert(scalar_tanh_double(-x) == -scalar_tanh_double(x));
    }
    ck_assert(isnan(scalar_tanh_double(NAN)) && signbit(scalar_tanh_double(-0.0)));
    ck_assert(scalar_tanh_double(INFINITY) == 1 && scalar_tanh_double(1e-310) == 1e-310);
}
END_TEST

START_TEST(a_nan_wins_or_passes) {
    const vf nan = vf_splat(NAN), one = vf_splat(1);
    ck_assert(isnan(first_lane(vf_max(nan, one))) && isnan(first_lane(vf_max(one, nan))));
    ck_assert(isnan(first_lane(vf_min(nan, one))) && isnan(first_lane(vf_min(one, nan))));
    ck_assert(isnan(first_lane(vf_clamp(nan, 0, 1))));
    ck_assert_float_eq(first_lane(vf_max(one, vf_splat(2))), 2);
    ck_assert_float_eq(first_lane(vf_min(one, vf_splat(2))), 1);
}
END_TEST

START_TEST(reductions_see_every_lane) {
    float lanes[VF_LANES] = {0};
    lanes[_i] = 3;
    ck_assert_float_eq(vf_sum(vf_load(lanes)), 3);
    ck_assert_float_eq(vf_largest(vf_load(lanes)), 3);
    ck_assert_float_eq(vf_smallest(vf_neg(vf_load(lanes))), -3);
    lanes[_i] = NAN;
    ck_assert(isnan(vf_largest(vf_load(lanes))) && isnan(vf_smallest(vf_load(lanes))));
}
END_TEST

START_TEST(partial_vectors_touch_only_their_lanes) {
    for (ptrdiff_t stride = -2; stride <= 5; stride++) {
        const ptrdiff_t span = (_i - 1) * (stride < 0 ? -stride : stride);
        const float *first = random_floats(span + 1) + (stride < 0 ? span : 0);
        float expected[VF_LANES] = {0}, got[VF_LANES];
        for (ptrdiff_t lane = 0; lane < _i; lane++)
            expected[lane] = first[lane * stride];
        vf_store(got, vf_gather(first, stride, _i));
        check_close(got, expected, VF_LANES, 0);
    }
    float *all = blank_floats(VF_LANES), expected[VF_LANES];
    vf_store_n(all, vf_splat(1), _i);
    vf_store(expected, vf_select(vm_not(vm_first(_i)), vf_splat(NAN), vf_splat(1)));
    check_close(all, expected, VF_LANES, 0);
    ck_assert_float_eq(vf_sum(vf_load_n(all, _i)), _i);
}
END_TEST

TCase *vec_tests(void) {
    TCase *tests = tcase_create("vec");
    tcase_add_loop_test(tests, functions_keep_their_stated_error, 0, COUNT_OF(unary));
    tcase_add_test(tests, tanh_keeps_its_gap_to_1);
    tcase_add_test(tests, tanh_for_streams_keeps_its_stated_error);
    tcase_add_test(tests, tanh_of_doubles_keeps_its_stated_error);
    tcase_add_test(tests, a_nan_wins_or_passes);
    tcase_add_loop_test(tests, reductions_see_every_lane, 0, VF_LANES);
    tcase_add_loop_test(tests, partial_vectors_touch_only_their_lanes, 1, VF_LANES + 1);
    return tests;
}
