/* A tensor has one rank. Where the model leaves that to run time, the compiler chooses, and comes
 * back to choose otherwise if the rest of the model does not agree. */
#include "resolve/resolver.h"

/* A node is known by its place in the model, which is the same in every try. */
static const char *choice_key(const occ_node *node, int number) {
    text key = {.ctx = node->program->ctx};
    text_printf(&key, "%d", number);
    for (; node; node = node->parent)
        text_printf(&key, "/%p", (const void *)node->output_names);
    return text_finish(&key);
}

static rank_choice *add_choice(context *ctx, rank_choices *choices, rank_choice choice) {
    rank_choice *kept = duplicate(ctx, &choice, sizeof choice);
    map_put(ctx, &choices->by_key, kept->key, kept);
    PUSH(ctx, choices->made, kept);
    return kept;
}

bool takes_second_choice(occ_node *node) {
    rank_choices *choices = node->program->resolver->choices;
    const char *key = choice_key(node, node->choices_made++);
    const rank_choice *choice = map_get(&choices->by_key, key);
    if (!choice)
        choice = add_choice(node->program->ctx, choices, (rank_choice){.key = key});
    return choice->is_second;
}

rank_choices copy_choices(context *ctx, const rank_choices *choices) {
    rank_choices copy = {0};
    EACH (choice, choices->made)
        add_choice(ctx, &copy, **choice);
    return copy;
}

bool choose_differently(context *ctx, rank_choices *choices) {
    while (choices->made.count > 0 && choices->made.at[choices->made.count - 1]->is_second)
        choices->made.count--;
    if (choices->made.count == 0)
        return false;
    choices->made.at[choices->made.count - 1]->is_second = true;
    *choices = copy_choices(ctx, choices);
    return true;
}

bool occ_assume(occ_node *node, occ_expr *condition) {
    condition = under_facts(condition);
    if (occ_is(condition, 1) || is_required(condition))
        return true;
    if (occ_is(condition, 0) || is_required(occ_not(condition)))
        return false;
    bool holds = !takes_second_choice(node);
    (void)occ_can_hold(node, holds ? condition : occ_not(condition));
    return holds;
}
