/* Index-set splitting. A window or a pad clamps its indices, which keeps the innermost loop from
 * using vectors although the clamps act only near its ends. Such a loop is cut into an interior,
 * where each clamp is decided, and a border on either side. */
#include "optimise/passes.h"

/* Below these, the two more loops cost more than they save. */
enum { SHORTEST_LOOP = 8, LEAST_WORK = 2048 };

typedef struct {
    const step *assignment;
    occ_expr *index;
    occ_expr *begin, *end; /* of the interior, not yet clamped to the loop */
    bool has_cut;
} interior;

/* Whether a size is known before the innermost loop starts. */
static bool is_known_outside(const interior *part, occ_expr *size) {
    if (size->flags & (HAS_LOAD | HAS_REDUCE))
        return false;
    expr_list indices = free_indices(size);
    EACH (index, indices) {
        bool is_outer = false;
        for (int i = 0; i < part->assignment->loop_count - 1; i++)
            is_outer |= part->assignment->loops[i] == *index;
        if (!is_outer)
            return false;
    }
    return true;
}

/* slope * index + rest */
typedef struct {
    int64_t slope;
    occ_expr *rest;
} line;

static bool is_line(const interior *part, occ_expr *size, line *found) {
    occ_expr *slope;
    return split_linear(size, part->index, &slope, &found->rest) &&
           occ_known_int(slope, &found->slope) && found->slope != 0 &&
           is_known_outside(part, found->rest);
}

/* A size that is negative just where `size` is, and that lacks its quotient of the index. */
static occ_expr *without_quotient(const interior *part, occ_expr *size) {
    for (int i = 0; i < term_count(size); i++) {
        term each = term_at(size, i);
        if (!is_op(each.monomial, OCC_DIV) || (each.factor != 1 && each.factor != -1) ||
            !mentions(each.monomial, part->index))
            continue;
        occ_expr *dividend = each.monomial->operands[0], *divisor = each.monomial->operands[1];
        if (divisor->kind != EXPR_CONSTANT || divisor->low <= 0)
            continue;
        occ_expr *others = occ_mul(size_add_scaled(size, each.monomial, -each.factor), divisor);
        return each.factor > 0 ? occ_add(others, dividend)
                               : occ_sub(occ_add(others, occ_plus(divisor, -1)), dividend);
    }
    return size;
}

static bool holds_in_middle(const interior *part, line claim) {
    return (double)claim.slope * part->index->estimate / 2 + claim.rest->estimate >= 0;
}

/* Narrows the interior to where the line is not negative. */
static void require(interior *part, line claim) {
    if (claim.slope > 0)
        part->begin = occ_max(part->begin, occ_ceil_div(occ_neg(claim.rest),
                                                        occ_like(claim.rest, (double)claim.slope)));
    else
        part->end =
            occ_min(part->end,
                    occ_plus(occ_div(claim.rest, occ_like(claim.rest, (double)-claim.slope)), 1));
    part->has_cut = true;
}

/* Whether `size` is sure not to be negative, once the interior has been narrowed to make it so.
 * That is only done if it holds in the middle of the loop. */
static bool assumes_not_negative(interior *part, occ_expr *size) {
    line claim;
    if (!is_line(part, without_quotient(part, size), &claim) || !holds_in_middle(part, claim))
        return false;
    require(part, claim);
    return true;
}

/* Gives `yes` if the first size can be taken as not negative, `no` if the second can, or NULL. */
static occ_expr *decided(interior *part, occ_expr *for_yes, occ_expr *yes, occ_expr *for_no,
                         occ_expr *no) {
    if (assumes_not_negative(part, for_yes))
        return yes;
    return assumes_not_negative(part, for_no) ? no : NULL;
}

/* A remainder that only wraps the ends of the loop around. */
static occ_expr *unwrapped(interior *part, occ_expr *dividend, occ_expr *period) {
    line low, high;
    if (!is_known_outside(part, period) || !is_line(part, dividend, &low) ||
        period->estimate < extent_of(part->index)->estimate * 0.6)
        return NULL;
    /* The simplifier adds a constant period to a dividend that starts below zero. */
    if (low.rest->estimate + (double)low.slope * part->index->estimate / 2 >= period->estimate) {
        dividend = occ_sub(dividend, period);
        low.rest = occ_sub(low.rest, period);
    }
    high = (line){-low.slope, occ_sub(occ_plus(period, -1), low.rest)};
    if (!holds_in_middle(part, low) || !holds_in_middle(part, high))
        return NULL;
    require(part, low);
    require(part, high);
    return dividend;
}

static occ_expr *decided_binary(interior *part, occ_expr *x) {
    occ_expr *a = x->operands[0], *b = x->operands[1];
    occ_expr *yes = bool_expr(x->program, true), *no = bool_expr(x->program, false);
    if (x->op == OCC_MOD)
        return unwrapped(part, a, b);
    if (x->op != OCC_MIN && x->op != OCC_MAX && x->op != OCC_LESS && x->op != OCC_LESS_EQUAL)
        return NULL;
    occ_expr *rise = occ_sub(b, a), *fall = occ_sub(a, b);
    switch (x->op) {
    case OCC_MIN: return decided(part, rise, a, fall, b);
    case OCC_MAX: return decided(part, rise, b, fall, a);
    case OCC_LESS: return decided(part, occ_plus(rise, -1), yes, fall, no);
    default: return decided(part, rise, yes, occ_plus(fall, -1), no);
    }
}

static occ_expr *decide_clamps(rewriter *self, occ_expr *original) {
    interior *part = self->state;
    occ_expr *x = rewrite_operands(self, original);
    /* A load may now be hoisted out of the interior, and must not be if that is empty. */
    if (x != original && x->kind == EXPR_ELEMENT && !mentions(x, part->index))
        return element_at(x->value, x->operands[0], true);
    occ_expr *simpler =
        x->kind == EXPR_BINARY && x->operands[0]->type == OCC_SIZE ? decided_binary(part, x) : NULL;
    return simpler ? simpler : x;
}

/* Has the step run its innermost loop only from `begin` up to `end`. */
static void restrict_loop(step *assignment, occ_expr *begin, occ_expr *end) {
    occ_expr **loop = &assignment->loops[assignment->loop_count - 1], *whole = *loop;
    *loop = new_index(occ_sub(end, begin));
    occ_expr *place = occ_add(begin, *loop);
    assignment->expr = substitute(assignment->expr, 1, &whole, &place);
    assignment->target.at[0] = substitute(assignment->target.at[0], 1, &whole, &place);
}

static void add_border(step *whole, occ_expr *begin, occ_expr *end) {
    program *owner = whole->node->program;
    if (proves_at_most(end, begin))
        return;
    step *border = copy_step(whole);
    border->id = ++owner->serial;
    restrict_loop(border, begin, end);
    insert_step(whole->region, border, whole->next);
    PUSH(owner->ctx, whole->target.value->writers, border);
}

static bool may_split(step *each) {
    if (!is_formula(each) || each->loop_count == 0 || each->expr->flags & HAS_CHECK)
        return false;
    occ_expr *index = each->loops[each->loop_count - 1];
    return index->kind == EXPR_INDEX && extent_of(index)->estimate >= SHORTEST_LOOP &&
           !(extent_of(index)->flags & (HAS_INDEX | HAS_LOAD)) &&
           estimate_work(each, LIKELY_ITERATIONS) >= LEAST_WORK;
}

static void split(step *formula) {
    occ_expr *index = formula->loops[formula->loop_count - 1], *length = extent_of(index);
    occ_expr *zero = occ_like(length, 0);
    interior part = {formula, index, zero, length, false};
    occ_expr *inside = rewrite(&(rewriter){decide_clamps, HAS_INDEX, &part, 0}, formula->expr);
    if (!part.has_cut)
        return;
    occ_expr *begin = occ_min(part.begin, length), *end = occ_max(part.end, begin);
    if ((end->estimate - begin->estimate) * 2 < length->estimate)
        return;
    add_border(formula, end, length);
    add_border(formula, zero, begin);
    /* The interior stays the value's formula, so that threads still share it out. */
    formula->expr = inside;
    restrict_loop(formula, begin, end);
}

void split_borders(program *owner, step_list steps) {
    EACH (each, steps) {
        owner->current_node = (*each)->node;
        if (owner->target->is_large && may_split(*each))
            split(*each);
    }
    owner->current_node = NULL;
}
