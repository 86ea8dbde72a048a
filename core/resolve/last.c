/* --last: an output keeps only its last index along one dimension. */
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "resolve/resolver.h"

static size_t output_named(context *ctx, const occ_graph *graph, const char *name) {
    nearest match = {.typed = name};
    for (size_t i = 0; i < graph->outputs.count; i++) {
        if (!strcmp(graph->outputs.at[i]->name, name))
            return i;
        consider_name(&match, graph->outputs.at[i]->name);
    }
    fail(ctx, "--last names '%s', which is not an output of the model%s", printable(ctx, name),
         suggestion(ctx, match.best));
}

static bool is_number_of(const char *word, int axis) {
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%d", axis);
    return !strcmp(word, digits);
}

/* By the name that the model declares, by that of an input's dimension, or by its number. */
static int axis_named(const source_tensor *tensor, const occ_value *y, const char *name) {
    context *ctx = y->program->ctx;
    int found = -1;
    for (int by_size = 0; by_size < 2 && found < 0; by_size++) {
        for (int axis = 0; axis < y->rank; axis++) {
            const char *label = declared_dim(tensor->declared, y->rank, axis).label;
            if (by_size)
                label = y->dims[axis]->kind == EXPR_SYMBOL ? y->dims[axis]->symbol->name : NULL;
            if (!(label && !strcmp(label, name)) && !is_number_of(name, axis))
                continue;
            if (found >= 0)
                fail(ctx, "--last names '%s', which two axes of '%s' have\nhint: give its number",
                     printable(ctx, name), printable(ctx, tensor->name));
            found = axis;
        }
    }
    if (found < 0)
        fail(ctx,
             "--last names the dimension '%s', but '%s' is %s\nhint: an axis's number serves too",
             printable(ctx, name), printable(ctx, tensor->name), show_type(y));
    return found;
}

void keep_last_indices(program *owner, const occ_graph *graph, occ_value *outputs[]) {
    context *ctx = owner->ctx;
    EACH (option, owner->options->lasts) {
        size_t position = output_named(ctx, graph, option->key);
        const char *name = printable(ctx, option->key);
        EACH (pair, owner->states)
            if (!strcmp(pair->value, option->key))
                fail(ctx, "--last names '%s', which --state needs whole", name);
        occ_value *y = outputs[position];
        if (y->compound)
            fail(ctx, "--last is for tensors, and '%s' is not one", name);
        occ_node *node = stand_in_node(owner, format(ctx, "the output '%s'", name));
        owner->current_node = node;
        int axis = axis_named(graph->outputs.at[position], y, option->value);
        occ_expr *one = size_expr(owner, 1);
        occ_require(node, occ_less_equal(one, y->dims[axis]), "--last needs an index, but it is %s",
                    show_type(y));
        occ_index at = occ_index_over(node, occ_with(occ_shape_of(y), axis, one));
        outputs[position] =
            occ_formula(node, at, occ_load(y, occ_with(at, axis, occ_sub(y->dims[axis], one))));
    }
    owner->current_node = NULL;
}
