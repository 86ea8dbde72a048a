/* Reorders the steps of a straight program where that lowers the most that is alive at once. It
 * extends the best few beginnings a step at a time. */
#include <math.h>
#include <string.h>

#include "plan/buffers.h"

enum { MOST_STEPS = 256, WORDS = MOST_STEPS / 64, BEAM = 16 };

typedef struct {
    uint64_t bits[WORDS];
} step_set;

typedef struct {
    double bytes;
    bool is_there_at_start, stays;
    step_set users, writers;
} tensor;

typedef struct {
    step_set after; /* the steps that must come first */
    LIST(tensor *) tensors;
} task;

typedef struct {
    step_set done;
    double alive, peak;
    uint8_t order[MOST_STEPS];
} beginning;

static bool has(const step_set *set, size_t i) {
    return set->bits[i / 64] >> i % 64 & 1;
}

static void put(step_set *set, size_t i) {
    set->bits[i / 64] |= UINT64_C(1) << i % 64;
}

static bool is_within(const step_set *part, const step_set *whole) {
    uint64_t outside = 0;
    for (int i = 0; i < WORDS; i++)
        outside |= part->bits[i] & ~whole->bits[i];
    return !outside;
}

static bool meets(const step_set *a, const step_set *b) {
    uint64_t both = 0;
    for (int i = 0; i < WORDS; i++)
        both |= a->bits[i] & b->bits[i];
    return both;
}

static void note_use(program *owner, map *tensors, task *each, size_t position, occ_value *x,
                     bool writes) {
    tensor *found = map_get_pointer(tensors, x);
    if (!found) {
        bool is_port = x->storage == STORED_IN_INPUT || x->storage == STORED_IN_OUTPUT;
        bool counts =
            x->storage == STORED_IN_WORKSPACE || (is_port && owner->options->io_in_workspace);
        found = NEW(owner->ctx, tensor);
        *found = (tensor){.bytes = counts ? estimate_bytes(x) : 0,
                          .is_there_at_start = x->storage == STORED_IN_INPUT,
                          .stays = x->storage == STORED_IN_OUTPUT || x->outlives_run};
        map_put_pointer(owner->ctx, tensors, x, found);
    }
    for (int i = 0; i < WORDS; i++)
        each->after.bits[i] |= (writes ? found->users : found->writers).bits[i];
    each->after.bits[position / 64] &= ~(UINT64_C(1) << position % 64);
    if (!has(&found->users, position))
        PUSH(owner->ctx, each->tensors, found);
    put(&found->users, position);
    if (writes)
        put(&found->writers, position);
}

static task *tasks_of(program *owner, step_list steps) {
    task *tasks = NEW_ARRAY(owner->ctx, task, steps.count);
    map tensors = {0};
    for (size_t i = 0; i < steps.count; i++) {
        value_list used = {0};
        add_read(steps.at[i], &used);
        size_t reads = used.count;
        add_written(steps.at[i], &used);
        for (size_t j = 0; j < used.count; j++)
            note_use(owner, &tensors, &tasks[i], i, used.at[j], j >= reads);
    }
    map_free(owner->ctx, &tensors);
    return tasks;
}

/* The inputs count from 0 down, since every order starts with the same ones. */
static beginning extended(const beginning *before, size_t length, const task *next,
                          size_t position) {
    beginning after = *before;
    after.order[length] = (uint8_t)position;
    put(&after.done, position);
    EACH (each, next->tensors)
        if (!(*each)->is_there_at_start && !meets(&(*each)->users, &before->done))
            after.alive += (*each)->bytes;
    after.peak = fmax(after.peak, after.alive);
    EACH (each, next->tensors)
        if (!(*each)->stays && is_within(&(*each)->users, &after.done))
            after.alive -= (*each)->bytes;
    return after;
}

static bool is_better(const beginning *a, const beginning *b) {
    return a->peak != b->peak ? a->peak < b->peak : a->alive < b->alive;
}

typedef struct {
    beginning best[BEAM];
    size_t count;
} beam;

/* Among equals the earlier stays, which keeps to the model's own order. */
static void offer(beam *kept, const beginning *fresh) {
    size_t worst = 0;
    for (size_t i = 0; i < kept->count; i++) {
        if (!memcmp(&kept->best[i].done, &fresh->done, sizeof fresh->done)) {
            kept->best[i] = is_better(fresh, &kept->best[i]) ? *fresh : kept->best[i];
            return;
        }
        worst = is_better(&kept->best[i], &kept->best[worst]) ? worst : i;
    }
    if (kept->count < BEAM)
        kept->best[kept->count++] = *fresh;
    else if (is_better(fresh, &kept->best[worst]))
        kept->best[worst] = *fresh;
}

static beginning best_order(const task tasks[], size_t count) {
    beam kept = {.count = 1};
    for (size_t length = 0; length < count; length++) {
        beam longer = {0};
        for (const beginning *each = kept.best; each < kept.best + kept.count; each++) {
            for (size_t i = 0; i < count; i++) {
                if (has(&each->done, i) || !is_within(&tasks[i].after, &each->done))
                    continue;
                beginning fresh = extended(each, length, &tasks[i], i);
                offer(&longer, &fresh);
            }
        }
        kept = longer;
    }
    return kept.best[0];
}

void order_steps(program *owner) {
    /* A state must not change before its last reader, nor before a step that may fail. */
    if (owner->states.count > 0 || owner->growing.count > 0)
        return;
    step_list steps = all_steps(owner);
    EACH (each, steps)
        if (steps.count > MOST_STEPS ||
            ((*each)->kind != STEP_ASSIGN && (*each)->kind != STEP_CALL))
            return;
    const task *tasks = tasks_of(owner, steps);
    beginning given = {0}, found = best_order(tasks, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        given = extended(&given, i, &tasks[i], i);
    for (size_t i = 0; found.peak < given.peak && i < steps.count; i++) {
        remove_step(steps.at[found.order[i]]);
        insert_step(&owner->top, steps.at[found.order[i]], NULL);
    }
}
