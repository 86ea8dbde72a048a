/* Assignments that C compilers leave slow: transposes, and logic on arrays of bool. */
#include "emit/printer.h"

enum { SHORTEST_SIDE = 16 };

static const char *transposer_of(occ_type type) {
    return type == OCC_FLOAT                       ? "transpose_floats"
           : type == OCC_INT8 || type == OCC_UINT8 ? "transpose_bytes"
                                                   : NULL;
}

/* Whether `offset` is start + along + across * step. */
static bool is_matrix(printer *self, occ_expr *offset, occ_expr *along, occ_expr *across,
                      occ_expr **start, occ_expr **step) {
    occ_expr *slope, *rest;
    return split_linear(offset, along, &slope, &rest) && occ_is(slope, 1) &&
           split_linear(rest, across, step, start) && !occ_is(*step, 0) &&
           is_available(self, *step) && is_available(self, *start);
}

static bool is_side(printer *self, loop range) {
    return range.index->kind == EXPR_INDEX && !range.end && !range.is_parallel &&
           extent_of(range.index)->estimate >= SHORTEST_SIDE &&
           is_available(self, extent_of(range.index));
}

bool print_transpose(printer *self, step *assignment, loop rows, loop columns) {
    occ_expr *x = assignment->expr, *y_start, *y_step, *x_start, *x_step;
    const char *function = transposer_of(x->type);
    if (x->kind != EXPR_ELEMENT || !function || !prelude_shares(self->file->helpers, function) ||
        (x->flags | assignment->target.at[0]->flags) & HAS_CHECK || assignment->works_in_place ||
        x->value == assignment->target.value || !is_side(self, rows) || !is_side(self, columns) ||
        !is_matrix(self, assignment->target.at[0], columns.index, rows.index, &y_start, &y_step) ||
        !is_matrix(self, x->operands[0], rows.index, columns.index, &x_start, &x_step))
        return false;
    const char *to = address_text(self, assignment->target.value, y_start);
    const char *from = address_text(self, x->value, x_start);
    occ_expr *const sizes[] = {y_step, x_step, extent_of(rows.index), extent_of(columns.index)};
    const char *texts[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        texts[i] = scalar_text(self, sizes[i]);
    line(self, "%s(%s, %s, %s, %s, %s, %s);", function, to, texts[0], from, texts[1], texts[2],
         texts[3]);
    return true;
}

/* The depth is limited since shared parts are printed at each use. */
static bool is_logic(printer *self, occ_expr *x, int depth) {
    if (x->type != OCC_BOOL)
        return false;
    if (x->kind == EXPR_ELEMENT || variable_for(self, x, false))
        return !(x->flags & HAS_CHECK);
    bool suits = depth > 0 &&
                 (is_op(x, OCC_NOT) || is_op(x, OCC_AND) || is_op(x, OCC_OR) || is_op(x, OCC_XOR));
    for (int i = 0; suits && i < x->count; i++)
        suits = is_logic(self, x->operands[i], depth - 1);
    return suits;
}

static code byte_code(printer *self, occ_expr *x) {
    if (variable_for(self, x, false))
        return scalar_code(self, x);
    if (x->kind == EXPR_ELEMENT)
        return make_code(self, BINDS_UNARY, "*(const uint8_t *)&%s",
                         element_text(self, x->value, x->operands[0]));
    const char *a = operand(self->ctx, byte_code(self, x->operands[0]), BINDS_UNARY);
    if (x->op == OCC_NOT)
        return make_code(self, BINDS_BITWISE, "%s ^ 1", a);
    return make_code(self, BINDS_BITWISE, "%s %s %s", a, facts_of_op(x->op)->symbol,
                     operand(self->ctx, byte_code(self, x->operands[1]), BINDS_UNARY));
}

/* gcc branches on each bool and vectorises none, but it does vectorise their bytes. */
bool print_logic(printer *self, step *assignment) {
    enum { DEEPEST = 4 };
    occ_expr *x = assignment->expr;
    if (!self->file->owner->target->is_large || self->loop_depth == 0 || x->kind == EXPR_ELEMENT ||
        variable_for(self, x, false) || !is_logic(self, x, DEEPEST))
        return false;
    const char *value = byte_code(self, x).text;
    line(self, "*(uint8_t *)&%s = (uint8_t)(%s);",
         element_text(self, assignment->target.value, assignment->target.at[0]), value);
    return true;
}
