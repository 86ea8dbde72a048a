/* The simplifier, the ranges and the bounds of sizes, against plain arithmetic. */
#include "ir/program.h"
#include "support.h"

enum { VARIABLES = 4, TRIES = 12, LARGEST = 9 };

static occ_node *new_node(void) {
    program *owner = NEW(ctx, program);
    owner->ctx = ctx;
    owner->options = NEW(ctx, compile_options);
    owner->current_region = &owner->top;
    return stand_in_node(owner, "test");
}

static occ_expr *dimension(occ_node *node, const char *name, int64_t low) {
    return new_symbol(node->program, SYMBOL_INPUT, name, low, LARGEST_DIM)->expr;
}

/* Two dimensions and an index into each, with several sets of values for them. */
typedef struct {
    occ_node *node;
    uint64_t random;
    occ_expr *variables[VARIABLES];
    int64_t values[TRIES][VARIABLES];
} world;

/* An expression, and what it should give for each set of values. */
typedef struct {
    occ_expr *expr;
    int64_t expected[TRIES];
} sample;

static int64_t draw(world *self, int64_t below) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(self->random >> 33) % below;
}

static world new_world(int seed) {
    world self = {.node = new_node(), .random = (uint64_t)seed};
    occ_shape shape = OCC_AXES(dimension(self.node, "n", 1), dimension(self.node, "m", 0));
    occ_shape all = occ_join(shape, occ_index_over(self.node, shape));
    memcpy(self.variables, all.at, sizeof self.variables);
    for (int i = 0; i < TRIES; i++) {
        for (int axis = 0; axis < 2; axis++) {
            self.values[i][axis] = 1 + draw(&self, LARGEST);
            self.values[i][2 + axis] = draw(&self, self.values[i][axis]);
        }
    }
    return self;
}

static int64_t plainly(occ_op op, int64_t a, int64_t b) {
    int64_t rest = op == OCC_DIV || op == OCC_MOD ? (a % b + b) % b : 0;
    switch (op) {
    case OCC_ADD: return a + b;
    case OCC_SUB: return a - b;
    case OCC_MUL: return a * b;
    case OCC_DIV: return (a - rest) / b;
    case OCC_MOD: return rest;
    case OCC_MIN: return a < b ? a : b;
    case OCC_MAX: return a > b ? a : b;
    case OCC_EQUAL: return a == b;
    default: return a < b;
    }
}

static sample random_leaf(world *self, int variables, bool is_divisor) {
    int64_t which = draw(self, is_divisor ? 3 : variables + 2);
    int64_t number = is_divisor ? 1 + draw(self, 8) : draw(self, 13) - 4;
    bool is_variable = which < (is_divisor ? 1 : variables);
    sample leaf = {.expr = is_variable ? self->variables[which] : occ_size(self->node, number)};
    for (int i = 0; i < TRIES; i++)
        leaf.expected[i] = is_variable ? self->values[i][which] : number;
    return leaf;
}

static sample random_sample(world *self, int variables, int depth) {
    static const occ_op ops[] = {OCC_ADD, OCC_ADD, OCC_SUB, OCC_MUL,   OCC_MUL, OCC_DIV,
                                 OCC_MOD, OCC_MIN, OCC_MAX, OCC_EQUAL, OCC_LESS};
    if (depth == 0)
        return random_leaf(self, variables, false);
    occ_op op = ops[draw(self, COUNT_OF(ops))];
    sample a = random_sample(self, variables, depth - 1);
    sample b = op == OCC_DIV || op == OCC_MOD
                   ? random_leaf(self, variables, true)
                   : random_sample(self, variables, (int)draw(self, depth));
    sample result = {.expr = occ_binary(op, a.expr, b.expr)};
    if (is_comparison(op))
        result.expr = occ_select(result.expr, a.expr, occ_times(b.expr, 1 + (op == OCC_LESS)));
    for (int i = 0; i < TRIES; i++) {
        result.expected[i] = plainly(op, a.expected[i], b.expected[i]);
        if (is_comparison(op))
            result.expected[i] =
                result.expected[i] ? a.expected[i] : b.expected[i] * (1 + (op == OCC_LESS));
    }
    return result;
}

static int64_t value_at(const world *self, occ_expr *x, const int64_t values[]) {
    occ_expr *numbers[VARIABLES];
    for (int i = 0; i < VARIABLES; i++)
        numbers[i] = occ_size(self->node, values[i]);
    occ_expr *result = substitute(x, VARIABLES, self->variables, numbers);
    return result->kind == EXPR_CONSTANT ? result->constant.integer : INT64_MIN;
}

START_TEST(simplifying_keeps_the_value_and_the_range_holds_it) {
    world self = new_world(_i);
    for (int round = 0; round < 400; round++) {
        sample each = random_sample(&self, VARIABLES, 1 + round % 5);
        bool is_proved = proves_not_negative(each.expr);
        for (int i = 0; i < TRIES; i++) {
            int64_t expected = each.expected[i];
            if (value_at(&self, recombine(each.expr), self.values[i]) != expected ||
                expected < each.expr->low || expected > each.expr->high ||
                (is_proved && expected < 0))
                ck_abort_msg("round %d: %s should be %lld", round, occ_show(each.expr),
                             (long long)expected);
        }
    }
}
END_TEST

START_TEST(an_upper_bound_is_never_below_the_size) {
    world self = new_world(_i);
    for (int round = 0; round < 400; round++) {
        sample each = random_sample(&self, 2, 1 + round % 4);
        occ_expr *bound = upper_bound(each.expr);
        for (int i = 0; i < TRIES; i++)
            if (value_at(&self, bound, self.values[i]) < each.expected[i])
                ck_abort_msg("%s is no bound for %s", occ_show(bound), occ_show(each.expr));
    }
}
END_TEST

START_TEST(a_bound_does_not_shrink_as_a_dimension_grows) {
    occ_node *node = new_node();
    occ_expr *n = dimension(node, "n", 0);
    ck_assert_str_eq(occ_show(upper_bound(occ_add(n, occ_mod(occ_neg(n), occ_size(node, 8))))),
                     "n + 7");
    ck_assert_str_eq(occ_show(upper_bound(occ_sub(occ_size(node, 16), n))), "16");
}
END_TEST

START_TEST(a_reshape_and_its_inverse_cancel) {
    occ_node *node = new_node();
    occ_expr *length = occ_add(dimension(node, "past", 0), dimension(node, "new", 0));
    occ_shape shape =
        OCC_AXES(dimension(node, "batch", 0), length, occ_size(node, 12), occ_size(node, 64));
    occ_index at = occ_index_over(node, shape),
              back = occ_unravel(occ_ravel(node, at, shape), shape);
    for (int axis = 0; axis < shape.rank; axis++)
        ck_assert_ptr_eq(back.at[axis], at.at[axis]);
    occ_expr *position = occ_index_over(node, OCC_AXES(occ_product(node, shape))).at[0];
    ck_assert_ptr_eq(occ_ravel(node, occ_unravel(position, shape), shape), position);
}
END_TEST

START_TEST(int64_arithmetic_on_a_dimension_stays_a_size) {
    occ_node *node = new_node();
    occ_expr *n = dimension(node, "n", 0), *wide = occ_cast(n, OCC_INT64);
    occ_expr *back = occ_div(occ_plus(occ_times(wide, 6), 4), occ_like(wide, 2));
    ck_assert_ptr_eq(occ_cast(back, OCC_SIZE), occ_plus(occ_times(n, 3), 2));
    ck_assert_ptr_eq(occ_min(wide, occ_integer(node, OCC_INT64, INT64_MAX)), wide);
}
END_TEST

static void multiply_past_64_bits(void *argument) {
    occ_expr *large = occ_size(argument, INT64_C(1) << 40);
    (void)occ_mul(large, large);
}

START_TEST(a_size_that_overflows_is_refused) {
    assert_contains(error_of(multiply_past_64_bits, new_node()), "64 bits");
}
END_TEST

START_TEST(an_operand_with_many_users_has_one_copy_of_each) {
    enum { USERS = 5000 };
    occ_expr *n = dimension(new_node(), "n", 0), *users[USERS];
    for (int i = 0; i < USERS; i++)
        users[i] = occ_times(n, i + 2);
    for (int i = 0; i < USERS; i++) {
        ck_assert_ptr_eq(occ_times(n, i + 2), users[i]);
        ck_assert_int_eq(term_at(users[i], 0).factor, i + 2);
    }
}
END_TEST

START_TEST(an_index_whose_extent_is_put_back_is_the_same_variable) {
    occ_node *node = new_node();
    occ_expr *n = dimension(node, "n", 0), *m = dimension(node, "m", 0);
    occ_expr *i = new_index(n), *changed = substitute(i, 1, &n, &m);
    ck_assert_ptr_eq(extent_of(changed), m);
    ck_assert_ptr_eq(substitute(i, 1, &n, &m), changed);
    ck_assert_ptr_eq(substitute(changed, 1, &m, &n), i);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_operand_with_many_users_has_one_copy_of_each);
    tcase_add_test(tests, an_index_whose_extent_is_put_back_is_the_same_variable);
    tcase_add_loop_test(tests, simplifying_keeps_the_value_and_the_range_holds_it, 0, 16);
    tcase_add_loop_test(tests, an_upper_bound_is_never_below_the_size, 0, 8);
    tcase_add_test(tests, a_bound_does_not_shrink_as_a_dimension_grows);
    tcase_add_test(tests, a_reshape_and_its_inverse_cancel);
    tcase_add_test(tests, int64_arithmetic_on_a_dimension_stays_a_size);
    tcase_add_test(tests, a_size_that_overflows_is_refused);
}
