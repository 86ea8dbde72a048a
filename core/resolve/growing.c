/* Finds the pairs of --state that grow, and gives each its tensor in the state. */
#include "resolve/growing.h"

static const char *both_types(const growing_pair *pair, const occ_value *next) {
    context *ctx = next->program->ctx;
    return format(ctx, "'%s' is %s and '%s' is %s", printable(ctx, pair->input_name),
                  show_type(pair->past), printable(ctx, pair->output_name), show_type(next));
}

/* A merged export ends in a branch between its first step and its later ones. Each side can then
 * store the state itself, if nothing after the branch may fail or read the past. */
static const step *final_branch(program *owner, const occ_graph *graph, occ_value *outputs[]) {
    const step *last = owner->top.last;
    while (last && last->kind == STEP_ASSIGN && last->target.value->formula == last &&
           last->expr->kind == EXPR_LOAD && !(last->expr->flags & HAS_CHECK) &&
           last->expr->value->is_variable)
        last = last->previous;
    for (size_t i = 0; last && i < graph->outputs.count; i++) {
        const occ_value *y = outputs[i];
        if (!y->is_variable && !y->is_constant &&
            !(y->formula && y->formula->rank_in_order > last->rank_in_order))
            return NULL;
    }
    return last && last->kind == STEP_BRANCH ? last : NULL;
}

static void find_endings(growing_pair *pair, occ_value *output, const step *last) {
    occ_value *merged = original_of(output);
    bool is_branch =
        merged->is_variable && last && merged->producer == last->node && merged->writers.count == 2;
    pair->ending_count = is_branch ? 2 : 1;
    for (int i = 0; i < pair->ending_count; i++) {
        const step *writer = is_branch ? merged->writers.at[i] : NULL;
        occ_value *next = !writer                           ? merged
                          : writer->expr->kind == EXPR_LOAD ? original_of(writer->expr->value)
                          : has_no_turns(writer)            ? NULL
                                                            : merged;
        if (writer && next == merged) {
            find_endings(pair, output, NULL);
            return;
        }
        /* The side that has nothing new for a cache gives an empty tensor in its place. */
        bool stays = !next || next == pair->past || (is_branch && fixed_count(next) == 0);
        pair->endings[i] =
            (ending){writer ? writer->region : &output->program->top, stays ? NULL : next};
    }
}

static void take_length(growing_pair *pair, int axis, const occ_value *next) {
    context *ctx = next->program->ctx;
    occ_expr *size = under_facts(pair->past->dims[axis]);
    if (size->kind != EXPR_SYMBOL || size->symbol->kind != SYMBOL_INPUT ||
        (pair->length && pair->axis != axis))
        fail(ctx,
             "--state needs shapes that differ along one open dimension at most, but %s\n"
             "hint: fix the others with --dim or --input-shape",
             both_types(pair, next));
    pair->length = size->symbol;
    pair->axis = axis;
    if (size->low != 0 || size->high >= LARGEST_DIM)
        fail(ctx,
             "--state needs room for '%1$s', which grows from nothing along '%2$s'\n"
             "hint: bound that, as in --dim %2$s=0..2048",
             printable(ctx, pair->input_name), printable(ctx, size->symbol->name));
}

static void compare_shapes(growing_pair *pair, const occ_value *next) {
    if (next->rank != pair->past->rank)
        fail(next->program->ctx, "--state needs tensors of one rank, but %s",
             both_types(pair, next));
    for (int axis = 0; axis < next->rank; axis++)
        if (under_facts(next->dims[axis]) != under_facts(pair->past->dims[axis]))
            take_length(pair, axis, next);
}

static occ_value *new_stored_tensor(program *owner, const growing_pair *pair) {
    occ_shape room = shape_under_facts(occ_shape_of(pair->past));
    for (int axis = 0; axis < room.rank; axis++) {
        if (room.at[axis]->high >= LARGEST_DIM)
            fail(owner->ctx,
                 "--state needs room for '%1$s', which is %2$s\nhint: fix or bound its dimensions, "
                 "as in --dim %3$s=1",
                 printable(owner->ctx, pair->input_name), show_type(pair->past),
                 printable(owner->ctx, occ_show(room.at[axis])));
        room.at[axis] = size_expr(owner, room.at[axis]->high);
    }
    bool is_halved = owner->options->halves_state && pair->past->type == OCC_FLOAT;
    occ_value *stored = new_value(owner, is_halved ? OCC_FLOAT16 : pair->past->type, room);
    stored->name = pair->input_name;
    stored->storage = STORED_IN_STATE;
    stored->port = (int)owner->growing.count;
    PUSH(owner->ctx, owner->growing,
         ((growing_tensor){.stored = stored, .starts_empty = pair->length != NULL}));
    return stored;
}

/* The check comes first in its region if it can, for an append needs it. */
static void require_room(const growing_pair *pair, region *within, occ_expr *size) {
    program *owner = pair->past->program;
    step *last = within->last;
    owner->current_region = within;
    add_requirement(pair->node, occ_less_equal(size, size_expr(owner, pair->length->high)),
                    OCC_BAD_CAPACITY);
    if (within->last != last && is_static(size)) {
        step *check = within->last;
        remove_step(check);
        insert_step(within, check, within->first);
        check->rank_in_order = check->next ? check->next->rank_in_order : check->rank_in_order;
    }
    owner->current_region = &owner->top;
}

static occ_expr *length_after(const growing_pair *pair, const ending *way) {
    return way->next ? under_facts(way->next->dims[pair->axis]) : pair->length->expr;
}

static void set_next_length(const growing_pair *pair) {
    program *owner = pair->past->program;
    symbol *next = pair->ending_count == 1
                       ? NULL
                       : new_symbol(owner, SYMBOL_DATA, NULL, 0, pair->length->high);
    if (next)
        next->name = format(owner->ctx, "next_%s", pair->length->name);
    for (int i = 0; i < pair->ending_count; i++) {
        const ending *way = &pair->endings[i];
        require_room(pair, way->steps, length_after(pair, way));
        if (is_static(length_after(pair, way)) && way->next &&
            (!pair->length->appended || mentions(length_after(pair, way), pair->length->expr)))
            pair->length->appended = length_after(pair, way);
        owner->current_region = way->steps;
        if (next)
            assign_symbol(pair->node, next, length_after(pair, way));
        owner->current_region = &owner->top;
    }
    pair->length->next = next ? next->expr : length_after(pair, pair->endings);
}

static void require_same_growth(const growing_pair *first, const growing_pair *pair) {
    context *ctx = pair->past->program->ctx;
    bool is_same = first->ending_count == pair->ending_count;
    for (int i = 0; is_same && i < pair->ending_count; i++) {
        pair->past->program->current_region = pair->endings[i].steps;
        is_same = occ_can_hold(pair->node, occ_equal(length_after(first, &first->endings[i]),
                                                     length_after(pair, &pair->endings[i])));
    }
    pair->past->program->current_region = &pair->past->program->top;
    if (!is_same)
        fail(ctx,
             "'%s' and '%s' share the dimension '%s', but grow differently\n"
             "hint: part them with --input-shape",
             printable(ctx, first->input_name), printable(ctx, pair->input_name),
             printable(ctx, pair->length->name));
}

static bool is_growing_pair(const occ_value *past, const occ_value *next) {
    return past->storage == STORED_IN_INPUT && !past->compound && !next->compound &&
           (fixed_count(past) < 0 || fixed_count(next) < 0);
}

static void check_types(const growing_pair *pair, const occ_value *next) {
    occ_type type = next->type;
    if (type != pair->past->type || type == OCC_STRING || is_complex(type))
        fail(next->program->ctx, "--state needs real numbers of one type, but %s",
             both_types(pair, next));
}

void add_state_port(program *owner) {
    port_list kept = {0};
    port state = {.name = "state", .type = OCC_UINT8, .role = ROLE_STATE};
    state.shape = OCC_AXES(size_expr(owner, 1)); /* until the state is arranged */
    state.real = state.value = new_value(owner, state.type, state.shape);
    state.value->storage = STORED_IN_INPUT;
    PUSH(owner->ctx, kept, state);
    EACH (input, owner->inputs) {
        if (input->value->storage != STORED_IN_INPUT)
            continue;
        input->value->port = (int)kept.count;
        PUSH(owner->ctx, kept, *input);
    }
    owner->inputs = kept;
}

static growing_list find_pairs(program *owner, const scope *top, occ_value *outputs[]) {
    context *ctx = owner->ctx;
    growing_list pairs = {0};
    map places = {0}; /* by name: its place in `outputs` */
    for (size_t i = 0; i < top->graph->outputs.count; i++)
        map_put(ctx, &places, top->graph->outputs.at[i]->name, &outputs[i]);
    pair_list fixed = {0};
    const step *last = final_branch(owner, top->graph, outputs);
    EACH (names, owner->states) {
        const source_tensor *input = map_get(&top->graph->tensors, names->key);
        occ_value **next = map_get(&places, names->value);
        occ_value *past = input && !input->producer ? top->values[input->slot] : NULL;
        if (!past || !next || !is_growing_pair(past, *next)) {
            PUSH(ctx, fixed, *names);
            continue;
        }
        if (owner->options->ignores_growth)
            continue;
        growing_pair pair = {.input_name = names->key, .output_name = names->value, .past = past};
        pair.node = stand_in_node(owner, format(ctx, "the state '%s'", printable(ctx, names->key)));
        check_types(&pair, *next);
        find_endings(&pair, *next, last);
        for (int i = 0; i < pair.ending_count; i++)
            if (pair.endings[i].next)
                compare_shapes(&pair, pair.endings[i].next);
        *next = NULL;
        PUSH(ctx, pairs, pair);
    }
    owner->states = fixed;
    return pairs;
}

growing_list resolve_growing_pairs(program *owner, const scope *top, occ_value *outputs[]) {
    growing_list pairs = find_pairs(owner, top, outputs);
    map firsts = {0}; /* by length: the first pair that has it */
    EACH (pair, pairs) {
        const growing_pair *first = pair->length ? map_get_pointer(&firsts, pair->length) : NULL;
        if (first) {
            require_same_growth(first, pair);
        } else if (pair->length) {
            map_put_pointer(owner->ctx, &firsts, pair->length, pair);
            set_next_length(pair);
        }
    }
    EACH (pair, pairs) {
        pair->stored = new_stored_tensor(owner, pair);
        for (ending *way = pair->endings; way < pair->endings + pair->ending_count; way++)
            if (way->next && append_in_place(pair, way->next))
                way->next = NULL;
        pair->past->storage = STORED_IN_WORKSPACE;
        pair->past->producer = pair->node;
        read_from_state(pair->node, pair->past, pair->stored, &owner->top, owner->top.first);
    }
    if (pairs.count > 0)
        add_state_port(owner);
    return pairs;
}

/* A run that fails must leave the state alone, so all is worked out before anything is stored. */
void store_growing_pairs(program *owner, growing_list pairs) {
    for (int stores = 0; stores < 2; stores++) {
        EACH (pair, pairs) {
            for (ending *way = pair->endings; way < pair->endings + pair->ending_count; way++) {
                owner->current_region = way->steps;
                if (way->next && !stores && (way->next->formula || way->next->writers.count == 0))
                    way->next = snapshot_of(pair->node, way->next);
                if (!way->next || !stores)
                    continue;
                occ_index at = occ_index_over(pair->node, occ_shape_of(way->next));
                add_assignment(pair->node, at, pair->stored, at,
                               occ_cast(occ_load(way->next, at), pair->stored->type));
                if (pair->ending_count == 1)
                    occ_note(pair->node,
                             "is copied whole in each run, for it is not just added to");
            }
        }
    }
    owner->current_region = &owner->top;
}
