/* Which results may lie over an operand that their step is the last to need. */
#include "plan/buffers.h"

typedef struct {
    const occ_value *operand;
    occ_expr *offset;
    bool may_read_ahead, reads_behind;
} reading;

static bool see_read(visitor *self, occ_expr *x) {
    reading *state = self->state;
    if (x->kind == EXPR_ELEMENT && x->value == state->operand && x->operands[0] != state->offset)
        state->reads_behind |= !state->may_read_ahead || occ_reads_data(x->operands[0]) ||
                               !proves_not_negative(occ_sub(x->operands[0], state->offset));
    return x->flags & HAS_LOAD;
}

/* A formula that goes through memory in order, and reads only the element that it writes or, as a
 * pool does, later ones. Computers may take a loop's turns in blocks. */
static int64_t lead_of_formula(step *each, const occ_value *x) {
    reading state = {x, each->target.at[0], !x->program->target->is_large, false};
    visit(&(visitor){see_read, &state, 0}, each->expr);
    bool is_in_order = state.offset == turn_number(each);
    bool shrinks = element_bytes(each->target.value->type) <= element_bytes(x->type);
    return is_in_order && shrinks && !state.reads_behind ? 0 : -1;
}

static int64_t lead_of_call(step *call, const occ_value *x, const occ_value *y) {
    value_list loaded = {0};
    add_loaded(call, &loaded);
    int64_t lead = loaded.count || call->epilogue ? -1 : 0;
    for (int i = 0; i < call->loop_count; i++)
        lead = call->loops[i]->kind == EXPR_INDEX ? -1 : lead;
    for (int i = 0; i < call->arg_count && lead >= 0; i++) {
        const occ_arg *arg = call->args[i];
        if (!arg || !arg->place.value || arg->is_scratch || arg->kind == ARG_EPILOGUE)
            continue;
        if (arg->kind == ARG_WRITE && (arg->place.value != y || !occ_is(arg->place.at[0], 0)))
            return -1;
        if (arg->place.value == x)
            lead = !arg->is_overwritable ? -1 : arg->lead > lead ? arg->lead : lead;
    }
    return lead;
}

int64_t lead_over(const plan *layout, const buffer *result, const buffer *operand) {
    if (result->first != operand->last || operand->first >= result->first ||
        result->first > layout->steps.count || result->value->writers.count != 1)
        return -1;
    step *each = layout->steps.at[result->first - 1];
    if (each->region->parent || each != result->value->writers.at[0])
        return -1;
    int64_t lead = each->kind == STEP_CALL ? lead_of_call(each, operand->value, result->value)
                                           : lead_of_formula(each, operand->value);
    return lead < 0 ? lead : (lead + layout->alignment - 1) / layout->alignment * layout->alignment;
}
