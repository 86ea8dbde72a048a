/* Derivatives in reverse mode. An operator that is a formula needs no rule of its own: each load in
 * the formula adds its share to the derivative of the tensor that it reads. */
#include <onnxcc/derivative.h>

#include "ir/program.h"

#define TWO_OVER_ROOT_PI 1.1283791670955126

typedef struct {
    occ_node *node;
    map varying; /* by value: those that follow from the variables */
    map totals;  /* by value: the derivative with respect to it, so far */
    bool found;  /* for `varies` */
} differentiation;

static bool see_varying_load(visitor *self, occ_expr *x) {
    differentiation *work = self->state;
    work->found |= x->kind == EXPR_LOAD && map_get_pointer(&work->varying, x->value);
    return x->flags & HAS_LOAD && occ_is_float(x->type);
}

static bool varies(differentiation *self, occ_expr *x) {
    self->found = false;
    visit(&(visitor){see_varying_load, self, 0}, x);
    return self->found;
}

static OCC_NORETURN void refuse_work_of(const differentiation *self, const occ_node *other) {
    occ_refuse(self->node, "there is no derivative for %s", node_label(other));
}

static occ_value *total_for(differentiation *self, occ_value *x) {
    occ_value *total = map_get_pointer(&self->totals, x);
    if (total)
        return total;
    total = occ_tensor(self->node, x->type == OCC_DOUBLE ? OCC_DOUBLE : OCC_FLOAT, occ_shape_of(x));
    occ_index at = occ_index_over(self->node, occ_shape_of(x));
    occ_assign(self->node, at, total, at, occ_real(self->node, total->type, 0));
    map_put_pointer(self->node->program->ctx, &self->totals, x, total);
    return total;
}

static void add_to_total(differentiation *self, occ_index loops, occ_value *x, occ_index at,
                         occ_expr *share) {
    occ_value *total = total_for(self, x);
    occ_assign(self->node, loops, total, at,
               occ_add(occ_load(total, at), occ_cast(share, total->type)));
}

static occ_expr *reciprocal(occ_expr *x) {
    return occ_div(occ_like(x, 1), x);
}

/* Of y = op(x). */
static occ_expr *unary_slope(occ_expr *y) {
    occ_expr *x = y->operands[0], *zero = occ_like(x, 0), *one = occ_like(x, 1),
             *square = occ_mul(x, x);
    switch (y->op) {
    case OCC_NEG: return occ_neg(one);
    case OCC_ABS:
        return occ_sub(occ_cast(occ_less(zero, x), x->type), occ_cast(occ_less(x, zero), x->type));
    case OCC_SQRT: return reciprocal(occ_times(y, 2));
    case OCC_EXP:
    case OCC_EXPM1: return occ_exp(x);
    case OCC_LOG: return reciprocal(x);
    case OCC_LOG1P: return reciprocal(occ_add(x, one));
    case OCC_ERF: return occ_mul(occ_exp(occ_neg(square)), occ_like(x, TWO_OVER_ROOT_PI));
    case OCC_SIN: return occ_unary(OCC_COS, x);
    case OCC_COS: return occ_neg(occ_unary(OCC_SIN, x));
    case OCC_TAN: return occ_add(one, occ_mul(y, y));
    case OCC_ASIN: return reciprocal(occ_sqrt(occ_sub(one, square)));
    case OCC_ACOS: return occ_neg(reciprocal(occ_sqrt(occ_sub(one, square))));
    case OCC_ATAN: return reciprocal(occ_add(one, square));
    case OCC_SINH: return occ_unary(OCC_COSH, x);
    case OCC_COSH: return occ_unary(OCC_SINH, x);
    case OCC_TANH: return occ_sub(one, occ_mul(y, y));
    case OCC_ASINH: return reciprocal(occ_sqrt(occ_add(square, one)));
    case OCC_ACOSH: return reciprocal(occ_sqrt(occ_sub(square, one)));
    case OCC_ATANH: return reciprocal(occ_sub(one, square));
    default: return zero; /* rounding */
    }
}

/* Of y = op(a, b), with respect to `a` if `is_first`. A tie between extremes goes to `b`. */
static occ_expr *binary_slope(occ_expr *y, bool is_first) {
    occ_expr *a = y->operands[0], *b = y->operands[1], *one = occ_like(y, 1);
    switch (y->op) {
    case OCC_ADD: return one;
    case OCC_SUB: return is_first ? one : occ_neg(one);
    case OCC_MUL: return is_first ? b : a;
    case OCC_DIV: return is_first ? reciprocal(b) : occ_neg(occ_div(y, b));
    case OCC_POW:
        return is_first ? occ_mul(b, occ_binary(OCC_POW, a, occ_sub(b, one)))
                        : occ_mul(y, occ_log(a));
    case OCC_MIN:
    case OCC_MAX: return occ_cast(is_first ? occ_not(occ_equal(y, b)) : occ_equal(y, b), y->type);
    default:
        return is_first ? one : occ_unary(OCC_ROUND, occ_div(occ_sub(y, a), b)); /* remainders */
    }
}

static occ_index with_loop(occ_index loops, occ_expr *extent) {
    return occ_join(loops, OCC_AXES(new_index(extent)));
}

static occ_expr *element_for(occ_expr *reduction, occ_expr *variable) {
    return substitute(reduction->operands[1], 1, reduction->operands, &variable);
}

/* Of a reduction, with respect to one of its elements. Equal extremes share it. */
static occ_expr *reduction_slope(occ_expr *y, occ_expr *variable) {
    if (y->op == OCC_ADD)
        return occ_like(y, 1);
    occ_expr *other = with_loop((occ_index){0}, extent_of(variable)).at[0],
             *element = element_for(y, other);
    if (y->op == OCC_MUL)
        return reduce_over(OCC_MUL, other,
                           occ_select(occ_equal(other, variable), occ_like(y, 1), element));
    occ_expr *ties = reduce_over(OCC_ADD, other, occ_cast(occ_equal(element, y), y->type));
    return occ_div(occ_cast(occ_equal(element_for(y, variable), y), y->type), ties);
}

/* `share` is the derivative with respect to `y`, at each turn of `loops`. */
static void pass_back(differentiation *self, const step *formula, occ_index loops, occ_expr *y,
                      occ_expr *share) {
    if (!varies(self, y))
        return;
    occ_expr *const *in = y->operands;
    share = occ_cast(share, y->type);
    switch (y->kind) {
    case EXPR_LOAD: add_to_total(self, loops, y->value, occ_axes(y->count, in), share); break;
    case EXPR_CAST: pass_back(self, formula, loops, in[0], share); break;
    case EXPR_UNARY: pass_back(self, formula, loops, in[0], occ_mul(share, unary_slope(y))); break;
    case EXPR_BINARY:
        for (int i = 0; i < 2; i++)
            pass_back(self, formula, loops, in[i], occ_mul(share, binary_slope(y, i == 0)));
        break;
    case EXPR_SELECT: /* a loop of one turn or none keeps the side that is not chosen unread */
        pass_back(self, formula, with_loop(loops, occ_cast(in[0], OCC_SIZE)), in[1], share);
        pass_back(self, formula, with_loop(loops, occ_cast(occ_not(in[0]), OCC_SIZE)), in[2],
                  share);
        break;
    case EXPR_REDUCE:
        loops = with_loop(loops, extent_of(in[0]));
        share = occ_mul(share, reduction_slope(y, loops.at[loops.rank - 1]));
        pass_back(self, formula, loops, element_for(y, loops.at[loops.rank - 1]), share);
        break;
    default: refuse_work_of(self, formula->node);
    }
}

/* Marks what follows from the variables, from the step `first` on, and gives the steps that do. */
static step_list follow_variables(differentiation *self, step *first) {
    context *ctx = self->node->program->ctx;
    step_list found = {0};
    for (step *each = first; each; each = each->next) {
        if (each->regions[0])
            refuse_work_of(self, each->node);
        value_list used = {0}, written = {0};
        add_read(each, &used);
        add_written(each, &used);
        add_written(each, &written);
        bool follows = false;
        EACH (x, used)
            follows |= map_get_pointer(&self->varying, *x) != NULL;
        EACH (x, written)
            if (follows && occ_is_float((*x)->type))
                map_put_pointer(ctx, &self->varying, *x, *x);
        if (follows)
            PUSH(ctx, found, each);
    }
    return found;
}

static bool reads_own_target(step *assignment) {
    value_list read = {0};
    add_read(assignment, &read);
    EACH (x, read)
        if (*x == assignment->target.value)
            return true;
    return false;
}

/* What an assignment writes over has no effect on the result. */
static void forget_overwritten(differentiation *self, step *assignment, occ_value *total) {
    occ_value *y = assignment->target.value;
    occ_value *earlier = occ_tensor(self->node, total->type, occ_shape_of(y));
    occ_index at = occ_index_over(self->node, occ_shape_of(y));
    occ_assign(self->node, at, earlier, at, occ_load(total, at));
    occ_assign(self->node, occ_axes(assignment->loop_count, assignment->loops), earlier,
               occ_axes(y->rank, assignment->target.at), occ_real(self->node, total->type, 0));
    map_put_pointer(self->node->program->ctx, &self->totals, y, earlier);
}

static void pass_back_through(differentiation *self, step *each) {
    value_list written = {0};
    add_written(each, &written);
    EACH (y, written) {
        occ_value *total = map_get_pointer(&self->totals, *y);
        if (!total || ((*y)->formula && (*y)->formula != each))
            continue;
        if (each->kind != STEP_ASSIGN || reads_own_target(each))
            refuse_work_of(self, each->node);
        occ_expr *share = occ_load(total, occ_axes(each->target.rank, each->target.at));
        pass_back(self, each, occ_axes(each->loop_count, each->loops), each->expr, share);
        if (!(*y)->formula)
            forget_overwritten(self, each, total);
    }
}

occ_value *occ_variable(occ_node *node, occ_value *x) {
    return snapshot_of(node, x);
}

void occ_differentiate(occ_node *node, occ_value *y, int count, occ_value *const variables[],
                       occ_value *derivatives[]) {
    differentiation self = {.node = node};
    step *first = NULL;
    for (int i = 0; i < count; i++) {
        step *made = variables[i]->formula;
        if (!variables[i]->is_snapshot || !occ_is_float(variables[i]->type) ||
            !occ_is_float(y->type))
            occ_refuse(node, "%s has no derivative with respect to %s", occ_describe(y),
                       occ_describe(variables[i]));
        map_put_pointer(node->program->ctx, &self.varying, variables[i], variables[i]);
        first = first && first->id < made->id ? first : made;
    }
    step_list steps = follow_variables(&self, first);
    occ_index at = occ_index_over(node, occ_shape_of(y));
    add_to_total(&self, at, y, at, occ_real(node, y->type, 1));
    for (size_t i = steps.count; i-- > 0;)
        pass_back_through(&self, steps.at[i]);
    for (int i = 0; i < count; i++)
        derivatives[i] = occ_converted(node, total_for(&self, variables[i]), variables[i]->type);
}
