/* Expressions as scalar C. */
#include <string.h>

#include "emit/printer.h"

static const char *symbol_text(printer *self, symbol *size) {
    EACH (known, self->symbols)
        if (*known == size)
            return name_of(self->file, size);
    PUSH(self->ctx, self->symbols, size);
    add_local(self, "ptrdiff_t", name_of(self->file, size));
    return name_of(self->file, size);
}

static code derived_code(printer *self, occ_expr *x) {
    count_uses(self, x->symbol->definition);
    const char *name = simple_text(self, x->symbol->definition);
    return declare(self, x, false, NULL, (code){name, BINDS_TIGHTEST});
}

static code load_code(printer *self, occ_expr *x) {
    const char *element = element_text(self, x->value, x->operands[0]);
    if (is_narrow_float(x->type))
        return make_code(self, BINDS_TIGHTEST, "occ_%s_value(%s)", occ_type_name(x->type), element);
    return (code){element, BINDS_TIGHTEST};
}

const char *stored_text(printer *self, occ_expr *x) {
    if (!is_narrow_float(x->type))
        return scalar_text(self, x);
    bool is_fresh = !variable_for(self, x, false);
    if (is_fresh && x->kind == EXPR_ELEMENT)
        return element_text(self, x->value, x->operands[0]);
    /* Storing rounds, so the cast's own rounding can go. */
    bool only_rounds = is_fresh && x->kind == EXPR_CAST && occ_is_float(x->operands[0]->type) &&
                       x->operands[0]->type != OCC_DOUBLE;
    return format(self->ctx, "occ_%s_bits(%s)", occ_type_name(x->type),
                  scalar_text(self, only_rounds ? x->operands[0] : x));
}

/* What a side of a choice shares with others is worked out before it, where that is safe. */
static void print_shared_parts(printer *self, occ_expr *x, code (*side)(printer *, occ_expr *)) {
    if (variable_for(self, x, false) || variable_for(self, x, true) || x->count == 0 ||
        x->kind == EXPR_INDEX)
        return;
    if (is_shared(self, x) && !is_trivial(x) && !(x->flags & HAS_HAZARD))
        (void)(self->vector.index && depends_on(self, x, self->vector.index) ? side : scalar_code)(
            self, x);
    else if (x->kind != EXPR_REDUCE && !(self->vector.index && x->kind == EXPR_ELEMENT))
        for (int i = 0; i < x->count; i++)
            print_shared_parts(self, x->operands[i], side);
}

code lazy_choice(printer *self, occ_expr *x, const char *c_type,
                 code (*side)(printer *, occ_expr *)) {
    code condition = scalar_code(self, x->operands[0]), values[2];
    const char *lines[2];
    for (int i = 0; i < 2; i++)
        print_shared_parts(self, x->operands[1 + i], side);
    for (int i = 0; i < 2; i++) {
        open_block(self);
        values[i] = side(self, x->operands[1 + i]);
        lines[i] = close_block(self);
    }
    if (!*lines[0] && !*lines[1])
        return make_code(self, BINDS_CONDITIONAL, "%s ? %s : %s",
                         operand(self->ctx, condition, BINDS_OR),
                         operand(self->ctx, values[0], BINDS_OR), values[1].text);
    const char *name = new_variable_name(self);
    line(self, "%s %s;", c_type, name);
    for (int i = 0; i < 2; i++) {
        line(self, i ? "} else {" : "if (%s) {", condition.text);
        text_add(&self->current->lines, lines[i]);
        line(self, "    %s = %s;", name, values[i].text);
    }
    line(self, "}");
    return declare(self, x, side != scalar_code, NULL, (code){name, BINDS_TIGHTEST});
}

static code check_code(printer *self, occ_expr *x) {
    const char *index = simple_text(self, x->operands[0]);
    const char *extent = operand(self->ctx, scalar_code(self, x->operands[1]), BINDS_SUM);
    bool may_pass = x->operands[0] != x->operands[1]; /* or C compilers warn of n >= n */
    if (may_pass)
        line(self, "if (%s < 0 || %s >= %s)", index, index, extent);
    line(self, "%sreturn %s_BAD_INDEX;", may_pass ? "    " : "", self->file->macro_prefix);
    self->can_fail = true;
    return declare(self, x, false, NULL, (code){index, BINDS_TIGHTEST});
}

static code apply_code(printer *self, occ_expr *x) {
    const char *call =
        format(self->ctx, "%s(",
               prelude_use(self->file->helpers, x->kernel->sources, x->kernel->function));
    for (int i = 0; i < x->count; i++)
        call = format(self->ctx, "%s%s%s", call, i ? ", " : "", scalar_text(self, x->operands[i]));
    const char *c_type = facts_of(x->type)->computed;
    if (x->type == OCC_STRING || !strcmp(c_type, x->kernel->result))
        return make_code(self, BINDS_TIGHTEST, "%s)", call);
    return make_code(self, BINDS_UNARY, "(%s)%s)", c_type, call);
}

static code fresh_code(printer *self, occ_expr *x) {
    const char *spelling;
    switch (x->kind) {
    case EXPR_CONSTANT:
        spelling = literal(self->ctx, x->type, x->constant);
        return (code){spelling,
                      *spelling == '-' || *spelling == '(' ? BINDS_UNARY : BINDS_TIGHTEST};
    case EXPR_SYMBOL:
        if (x->symbol->kind == SYMBOL_DERIVED && self->has_dims)
            return derived_code(self, x);
        return (code){symbol_text(self, x->symbol), BINDS_TIGHTEST};
    case EXPR_SUM:
    case EXPR_PRODUCT: return polynomial_code(self, x);
    case EXPR_UNARY: return unary_code(self, x);
    case EXPR_BINARY: return binary_code(self, x);
    case EXPR_SELECT: return lazy_choice(self, x, facts_of(x->type)->computed, scalar_code);
    case EXPR_CAST: return cast_code(self, x);
    case EXPR_BITCAST: return bitcast_code(self, x);
    case EXPR_ELEMENT: return load_code(self, x);
    case EXPR_REDUCE: return reduction_code(self, x);
    case EXPR_CHECK: return check_code(self, x);
    case EXPR_APPLY: return apply_code(self, x);
    default: refuse_current(x->program, "its plugin uses an index variable outside its loop");
    }
}

bool is_trivial(const occ_expr *x) {
    return x->kind <= EXPR_PRODUCT;
}

code scalar_code(printer *self, occ_expr *x) {
    const char *name = variable_for(self, x, false);
    if (name)
        return (code){name, BINDS_TIGHTEST};
    lanes outside = self->vector;
    self->vector = (lanes){0};
    code value = fresh_code(self, x);
    self->vector = outside;
    /* Writing out a nested sum at each use would double the text with every level. */
    enum { DEEPEST_REPEATED = 4 };
    bool is_repeated = is_trivial(x) && x->depth <= DEEPEST_REPEATED;
    if (is_repeated || x->kind == EXPR_INDEX || !is_shared(self, x) || variable_for(self, x, false))
        return value;
    return declare(self, x, false, facts_of(x->type)->computed, value);
}

const char *scalar_text(printer *self, occ_expr *x) {
    return scalar_code(self, x).text;
}

const char *simple_text(printer *self, occ_expr *x) {
    code value = scalar_code(self, x);
    if (x->kind == EXPR_CONSTANT || x->kind == EXPR_SYMBOL || variable_for(self, x, false))
        return value.text;
    return declare(self, x, false, facts_of(x->type)->computed, value).text;
}

const char *momentary_text(printer *self, occ_expr *x) {
    map lasting_uses = self->uses;
    self->uses = (map){0};
    count_uses(self, x);
    open_block(self);
    self->current->indent = self->current->outer->indent;
    const char *value = scalar_text(self, x), *lines = close_block(self);
    text_add(&self->current->lines, lines);
    map_free(self->ctx, &self->uses);
    self->uses = lasting_uses;
    return value;
}
