/* A branch or a loop may give a single number as a scalar or as a list, as ONNX's own functions do.
 * Such a value keeps both ranks. A node that reads it is defined once for each, under a branch. */
#include "resolve/resolver.h"

occ_value *with_rank(occ_node *node, occ_value *x, int rank) {
    occ_shape ones = {0};
    while (ones.rank < rank)
        occ_append(&ones, occ_size(node, 1));
    return occ_reshaped(node, x, ones);
}

void allow_other_rank(occ_value *x, occ_expr *has_own_rank, int rank) {
    x->has_own_rank = has_own_rank;
    x->other_rank = rank;
}

occ_value *with_one_rank(occ_node *node, occ_value *x) {
    if (!x || !x->has_own_rank)
        return x;
    bool keeps_own = !takes_second_choice(node);
    int rank = keeps_own ? x->rank : x->other_rank;
    occ_warn(node, "the run will end with a status if %s comes out with rank %d rather than %d",
             occ_describe(x), keeps_own ? x->other_rank : x->rank, rank);
    add_requirement(node, keeps_own ? x->has_own_rank : occ_not(x->has_own_rank), OCC_BAD_BRANCH);
    return with_rank(node, x, rank);
}

typedef struct {
    occ_node *node;
    const source_node *source;
    occ_value *operand;
} reader;

static void define_with_rank(void *argument, bool is_own, occ_value *outputs[]) {
    const reader *self = argument;
    context *ctx = self->node->program->ctx;
    occ_node *copy = duplicate(ctx, self->node, sizeof *copy);
    occ_value *x = self->operand, *fixed = with_rank(copy, x, is_own ? x->rank : x->other_rank);
    fixed->name = x->name;
    copy->attributes.capacity = copy->attributes.count; /* so that adding defaults makes a copy */
    copy->inputs = NEW_ARRAY(ctx, occ_value *, (size_t)copy->input_count);
    copy->outputs = NEW_ARRAY(ctx, occ_value *, (size_t)copy->output_count);
    for (int i = 0; i < copy->input_count; i++)
        copy->inputs[i] = self->node->inputs[i] == x ? fixed : self->node->inputs[i];
    define_for_each_rank(copy, self->source);
    for (int i = 0; i < copy->output_count; i++)
        if (occ_wants_output(copy, i))
            *outputs++ = copy->outputs[i];
}

void define_for_each_rank(occ_node *node, const source_node *source) {
    reader self = {node, source, NULL};
    for (int i = 0; i < node->input_count && !self.operand; i++)
        self.operand = node->inputs[i] && node->inputs[i]->has_own_rank ? node->inputs[i] : NULL;
    if (!self.operand) {
        if (source->extern_function)
            define_extern(node, source);
        else
            define_node(node);
        return;
    }
    two_ways ways = {
        .condition = self.operand->has_own_rank, .define = define_with_rank, .argument = &self};
    for (int i = 0; i < node->output_count; i++)
        ways.count += occ_wants_output(node, i);
    for (int i = 0; i < 2; i++)
        ways.labels[i] = occ_format(node, "finds rank %d for %s",
                                    i ? self.operand->other_rank : self.operand->rank,
                                    occ_describe(self.operand));
    occ_value **outputs = occ_allocate(node, (size_t)ways.count, sizeof(occ_value *));
    enter_node(node);
    define_both_ways(node, &ways, outputs);
    leave_node(node);
    for (int i = 0; i < node->output_count; i++)
        if (occ_wants_output(node, i))
            node->outputs[i] = *outputs++;
}
