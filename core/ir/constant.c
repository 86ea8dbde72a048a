/* Constant expressions, and what is known of any expression at compile time. */
#include <math.h>

#include "ir/program.h"

static occ_expr *real_constant(program *owner, occ_type type, double number) {
    scalar value = {.real = number};
    if (facts_of(type)->kind == KIND_OTHER)
        return constant_expr(owner, type, (scalar){0});
    /* Within a formula a narrow float has float's precision. */
    return constant_expr(owner, type,
                         scalar_cast(value, OCC_DOUBLE, is_narrow_float(type) ? OCC_FLOAT : type));
}

static occ_expr *integer_constant(program *owner, occ_type type, int64_t number) {
    if (!occ_is_integer(type))
        return real_constant(owner, type, (double)number);
    return constant_expr(owner, type, scalar_cast((scalar){.integer = number}, OCC_INT64, type));
}

occ_expr *occ_size(occ_node *node, int64_t number) {
    return integer_constant(node->program, OCC_SIZE, number);
}

occ_expr *occ_integer(occ_node *node, occ_type type, int64_t number) {
    return integer_constant(node->program, type, number);
}

occ_expr *occ_real(occ_node *node, occ_type type, double number) {
    return real_constant(node->program, type, number);
}

occ_expr *occ_string(occ_node *node, const char *string) {
    return constant_expr(node->program, OCC_STRING, (scalar){.pointer = string});
}

occ_expr *occ_like(occ_expr *x, double number) {
    return real_constant(x->program, x->type, number);
}

occ_expr *lowest_expr(program *owner, occ_type type) {
    if (occ_is_float(type))
        return real_constant(owner, type, -INFINITY);
    return integer_constant(owner, type,
                            type == OCC_UINT64 ? 0
                            : type == OCC_SIZE ? -LARGEST_DIM
                                               : least_of(type));
}

occ_expr *highest_expr(program *owner, occ_type type) {
    if (occ_is_float(type))
        return real_constant(owner, type, INFINITY);
    return integer_constant(owner, type,
                            type == OCC_UINT64 ? -1
                            : type == OCC_SIZE ? LARGEST_DIM
                                               : greatest_of(type));
}

occ_expr *occ_lowest(occ_node *node, occ_type type) {
    return lowest_expr(node->program, type);
}

occ_expr *occ_highest(occ_node *node, occ_type type) {
    return highest_expr(node->program, type);
}

occ_expr *occ_plus(occ_expr *x, int64_t number) {
    return number ? occ_add(x, integer_constant(x->program, x->type, number)) : x;
}

occ_expr *occ_times(occ_expr *x, int64_t number) {
    return occ_mul(x, integer_constant(x->program, x->type, number));
}

occ_expr *occ_equals(occ_expr *x, int64_t number) {
    return occ_equal(x, integer_constant(x->program, x->type, number));
}

occ_type occ_expr_type(const occ_expr *x) {
    return x->type;
}

bool occ_known_int(const occ_expr *x, int64_t *number) {
    bool known = x->kind == EXPR_CONSTANT && (occ_is_integer(x->type) || x->type == OCC_BOOL);
    if (known && number)
        *number = x->constant.integer;
    return known;
}

bool occ_known_real(const occ_expr *x, double *number) {
    bool known = x->kind == EXPR_CONSTANT && facts_of(x->type)->kind != KIND_OTHER;
    if (known && number)
        *number = scalar_cast(x->constant, x->type, OCC_DOUBLE).real;
    return known;
}

bool occ_is(const occ_expr *x, int64_t number) {
    if (x->kind != EXPR_CONSTANT)
        return false;
    return occ_is_float(x->type) ? x->constant.real == (double)number
                                 : x->constant.integer == number;
}

bool occ_reads_data(const occ_expr *x) {
    return x->flags & HAS_LOAD;
}

/* Strides and crops can take a likely dimension down to nothing, which is not a likely size. */
int64_t occ_estimate(occ_expr *size) {
    enum { LIKELY_LEAST = 8 };
    double likely = fmin(fmax(size->estimate, LIKELY_LEAST), (double)size->high);
    return scalar_cast((scalar){.real = likely}, OCC_DOUBLE, OCC_SIZE).integer;
}

occ_expr *occ_simpler(occ_expr *a, occ_expr *b) {
    unsigned late = HAS_LOAD | HAS_DATA_SYMBOL;
    if (a->kind == EXPR_CONSTANT || b->kind == EXPR_CONSTANT)
        return a->kind == EXPR_CONSTANT ? a : b;
    if (!(a->flags & late) != !(b->flags & late))
        return a->flags & late ? b : a;
    return a->depth < b->depth || (a->depth == b->depth && a->id < b->id) ? a : b;
}
