/* Expressions, shapes and values as messages show them. */
#include <stdlib.h>

#include "ir/compound.h"

enum { DEEPEST_SHOWN = 5 };

static void show(expr_printer *self, occ_expr *x, int depth);

static void show_operand(expr_printer *self, occ_expr *x, int depth) {
    text *out = self->out;
    while (x->kind == EXPR_CAST && !self->print_own)
        x = x->operands[0];
    bool bracket = x->kind == EXPR_SUM || x->kind == EXPR_SELECT ||
                   (x->kind == EXPR_BINARY && facts_of_op(x->op)->symbol);
    text_add(out, bracket ? "(" : "");
    show(self, x, depth + 1);
    text_add(out, bracket ? ")" : "");
}

static void show_sum(expr_printer *self, occ_expr *x, int depth) {
    text *out = self->out;
    for (int i = 0; i < x->count; i++) {
        text_add(out, x->factors[i] < 0 ? (i ? " - " : "-") : (i ? " + " : ""));
        if (self->print_own)
            show_operand(self, x->operands[i], depth);
        else
            show(self, x->operands[i], depth + 1);
        if (llabs(x->factors[i]) != 1)
            text_printf(out, " * %lld", llabs(x->factors[i]));
    }
    if (x->constant.integer)
        text_printf(out, " %c %lld", x->constant.integer < 0 ? '-' : '+',
                    llabs(x->constant.integer));
}

static void show_call(expr_printer *self, const char *name, occ_expr *x, int depth) {
    text *out = self->out;
    text_printf(out, "%s(", name);
    for (int i = 0; i < x->count; i++) {
        text_add(out, i ? ", " : "");
        show(self, x->operands[i], depth + 1);
    }
    text_add(out, ")");
}

static void show_constant(text *out, const occ_expr *x) {
    if (occ_is_float(x->type))
        text_printf(out, "%g", x->constant.real);
    else if (x->type == OCC_STRING)
        text_printf(out, "\"%s\"", printable(out->ctx, x->constant.pointer));
    else
        text_printf(out, x->type == OCC_UINT64 ? "%llu" : "%lld", (long long)x->constant.integer);
}

static void show_operation(expr_printer *self, occ_expr *x, int depth) {
    text *out = self->out;
    const char *symbol = x->kind == EXPR_BINARY ? facts_of_op(x->op)->symbol : NULL;
    if (x->kind == EXPR_CONSTANT) {
        show_constant(out, x);
    } else if (x->kind == EXPR_SYMBOL && x->symbol->kind != SYMBOL_DERIVED) {
        text_add(out, x->symbol->name ? printable(out->ctx, x->symbol->name) : "?");
    } else if (x->kind == EXPR_SYMBOL || (depth > DEEPEST_SHOWN && !self->print_own)) {
        text_add(out, "...");
    } else if (x->kind == EXPR_SUM) {
        show_sum(self, x, depth);
    } else if (x->kind == EXPR_PRODUCT || symbol) {
        for (int i = 0; i < x->count; i++) {
            if (i)
                text_printf(out, " %s ", symbol ? symbol : "*");
            show_operand(self, x->operands[i], depth);
        }
    } else if (x->kind == EXPR_SELECT) {
        for (int i = 0; i < 3; i++) {
            text_add(out, i == 1 ? " ? " : i == 2 ? " : " : "");
            show_operand(self, x->operands[i], depth);
        }
    } else if (x->kind == EXPR_UNARY || x->kind == EXPR_BINARY) {
        show_call(self, facts_of_op(x->op)->name, x, depth);
    } else if (x->kind == EXPR_CAST) {
        show(self, x->operands[0], depth);
    } else {
        text_add(out, "?");
    }
}

static void show(expr_printer *self, occ_expr *x, int depth) {
    if (!self->print_own || !self->print_own(self, x))
        show_operation(self, x, depth);
}

void print_expr(expr_printer *self, occ_expr *x) {
    show(self, x, 0);
}

void print_operation(expr_printer *self, occ_expr *x) {
    show_operation(self, x, 0);
}

const char *occ_show(occ_expr *x) {
    text out = {.ctx = x->program->ctx};
    print_expr(&(expr_printer){.out = &out}, x);
    return text_string(&out);
}

const char *show_shape(program *owner, occ_shape shape) {
    text out = {.ctx = owner->ctx};
    text_add(&out, "[");
    for (int axis = 0; axis < shape.rank; axis++) {
        text_add(&out, axis ? "," : "");
        print_expr(&(expr_printer){.out = &out}, shape.at[axis]);
    }
    text_add(&out, "]");
    return text_string(&out);
}

const char *occ_show_shape(occ_node *node, occ_shape shape) {
    return show_shape(node->program, shape);
}

const char *show_type(const occ_value *x) {
    if (x->compound)
        return show_compound(x);
    return format(x->program->ctx, "%s%s", occ_type_name(x->type),
                  show_shape(x->program, occ_shape_of(x)));
}

const char *occ_describe(const occ_value *x) {
    context *ctx = x->program->ctx;
    return x->name ? format(ctx, "'%s' %s", printable(ctx, x->name), show_type(x)) : show_type(x);
}
