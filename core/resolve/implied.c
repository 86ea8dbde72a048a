/* What a model's own rules imply of its dimensions. A rule late in the model says something of the
 * tensors before it too, so the model is resolved again with all that is known from the start. */
#include "resolve/resolver.h"

static bool is_out_of_date(const occ_value *x) {
    for (int axis = 0; x && axis < x->rank; axis++)
        if (under_facts(x->dims[axis]) != x->dims[axis])
            return true;
    return false;
}

bool would_gain_from_facts(program *owner) {
    if (owner->instructive_conditions.count == 0)
        return false;
    EACH (input, owner->inputs)
        if (is_out_of_date(input->value))
            return true;
    EACH (node, owner->nodes)
        for (int i = 0; i < (*node)->output_count; i++)
            if (is_out_of_date((*node)->outputs[i]))
                return true;
    return false;
}

typedef struct {
    program *owner;
    const map *sizes;
} translation;

static occ_expr *translate(rewriter *self, occ_expr *x) {
    const translation *into = self->state;
    if (x->kind == EXPR_CONSTANT)
        return constant_expr(into->owner, x->type, x->constant);
    if (x->kind != EXPR_SYMBOL)
        return NULL;
    if (x->symbol->kind == SYMBOL_DERIVED)
        return abbreviated(under_facts(rewrite(self, x->symbol->definition)));
    return map_get(into->sizes, x->symbol->name);
}

void require_again(occ_node *node, const program *earlier, const map *sizes) {
    rewriter translator = {translate, 0, &(translation){node->program, sizes}, 0};
    EACH (condition, earlier->instructive_conditions)
        add_requirement(node, under_facts(rewrite(&translator, *condition)), OCC_BAD_DIMS);
}

void note_implied_dimensions(program *owner) {
    EACH (each, owner->symbols) {
        occ_expr *size = (*each)->kind == SYMBOL_INPUT ? under_facts((*each)->expr) : NULL;
        (*each)->implied = size != (*each)->expr ? size : NULL;
    }
}

void refuse_contradictions(program *owner) {
    for (size_t i = 0; owner->instructive_conditions.count > 0 && i < owner->conditions.count; i++)
        if (occ_is(under_facts(owner->conditions.at[i]), 0))
            fail(owner->ctx, "the model needs %s, which its other rules do not allow",
                 occ_show(owner->conditions.at[i]));
}

void explain_implied_dimensions(program *owner) {
    enum { MOST_SHOWN = 4 };
    text list = {.ctx = owner->ctx};
    int count = 0;
    owner->current_region = &owner->top;
    note_implied_dimensions(owner);
    EACH (each, owner->symbols)
        if ((*each)->implied && count++ < MOST_SHOWN)
            text_printf(&list, "%s%s = %s", list.length ? ", " : "",
                        printable(owner->ctx, (*each)->name), occ_show((*each)->implied));
    if (count > 0)
        warn(
            owner->ctx,
            "the model's nodes require %s%s\nhint: if one name stands for axes of different sizes, "
            "part them with --input-shape INPUT=NAME,NAME,...",
            text_string(&list), count > MOST_SHOWN ? ", and more" : "");
}
