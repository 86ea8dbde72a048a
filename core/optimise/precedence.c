/* A fusion's steps take the place of those that they replace, so they may read only what comes
 * before that place. */
#include "optimise/passes.h"

static void move_step_before(step *moved, step *place) {
    remove_step(moved);
    insert_step(place->region, moved, place);
    moved->rank_in_order = place->rank_in_order;
}

static int depth_of(const step *each) {
    int depth = 0;
    for (const region *within = each->region; within->parent; within = within->parent)
        depth++;
    return depth;
}

/* Compares the branches or loops that hold the two, where they lie in different regions. */
static bool precedes(const step *a, const step *b) {
    while (a && b && a->region != b->region) {
        if (depth_of(a) > depth_of(b))
            a = a->region->owner;
        else
            b = b->region->owner;
    }
    if (!a || !b)
        return false;
    if (a->rank_in_order != b->rank_in_order)
        return a->rank_in_order < b->rank_in_order;
    for (; b && b->rank_in_order == a->rank_in_order; b = b->next)
        if (b == a)
            return false;
    return true;
}

/* What a branch or a loop writes is ready once it has its first value. */
static bool is_ready(step_list writers, bool is_variable, const step *place) {
    size_t before = 0;
    EACH (writer, writers)
        before += precedes(*writer, place);
    return before == writers.count || (is_variable && before > 0);
}

typedef struct {
    const step *place;
    occ_expr *late;
} size_search;

static bool see_late_size(visitor *self, occ_expr *x) {
    size_search *search = self->state;
    if (x->kind == EXPR_SYMBOL && !is_ready(x->symbol->assignments, true, search->place))
        search->late = x;
    return x->flags & HAS_DATA_SYMBOL;
}

static bool is_written_by(const occ_value *x, const step *each) {
    EACH (writer, x->writers)
        if (*writer == each)
            return true;
    return false;
}

/* For the body of a loop that a fusion has made. */
static void move_constants_of(const region *body, step *place) {
    EACH_STEP (each, body) {
        value_list operands = {0};
        add_read(each, &operands);
        EACH (x, operands)
            EACH (writer, (*x)->writers)
                if ((*x)->is_constant && (*writer)->region == place->region &&
                    !precedes(*writer, place))
                    (void)move_with_constants(*writer, place);
        for (int i = 0; i < 2 && each->regions[i]; i++)
            move_constants_of(each->regions[i], place);
    }
}

const char *move_with_constants(step *fresh, step *place) {
    for (int i = 0; i < 2 && fresh->regions[i]; i++)
        move_constants_of(fresh->regions[i], place);
    context *ctx = fresh->node->program->ctx;
    size_search search = {place, NULL};
    visit_step(&(visitor){see_late_size, &search, 0}, fresh);
    if (search.late)
        return format(ctx, "uses the size %s, which is only known", occ_show(search.late));
    value_list operands = {0};
    add_read(fresh, &operands);
    EACH (each, operands) {
        occ_value *x = *each;
        bool is_carried = x->storage == STORED_IN_STATE && x->program->stream.stride;
        if (x->data || is_carried || is_written_by(x, fresh) ||
            is_ready(x->writers, x->is_variable, place))
            continue;
        if (!x->is_constant)
            return format(ctx, "reads %s, which is only made", occ_describe(x));
        /* A constant may yet be left to the run, and can be made at any time. */
        EACH (writer, x->writers) {
            const char *obstacle =
                precedes(*writer, place) ? NULL : move_with_constants(*writer, place);
            if (obstacle)
                return obstacle;
        }
    }
    move_step_before(fresh, place);
    return NULL;
}
