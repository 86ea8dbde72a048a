/* Two subgraphs can be one unless a path leads from the first to the second through a third task or
 * subgraph, for that one would then have to run both before and after them. */
#include "optimise/subgraphs/tasks.h"

typedef struct {
    context *ctx;
    size_t searches;
    task_list queue;
} grower;

task *leader_of(task *each) {
    while (each->leader != each)
        each = each->leader = each->leader->leader;
    return each;
}

/* Also drops the edges that now lie within the subgraph, so that searches stay short. */
static void enqueue_followers(grower *self, task *from, const task *skipped) {
    size_t kept = 0;
    EACH (each, from->after) {
        task *next = leader_of(*each);
        if (next == from)
            continue;
        from->after.at[kept++] = *each;
        if (next != skipped && next->search != self->searches) {
            next->search = self->searches;
            PUSH(self->ctx, self->queue, next);
        }
    }
    from->after.count = kept;
}

static bool has_detour(grower *self, task *from, const task *to) {
    self->searches++;
    self->queue.count = 0;
    enqueue_followers(self, from, to);
    for (size_t i = 0; i < self->queue.count && to->search != self->searches; i++)
        enqueue_followers(self, self->queue.at[i], NULL);
    return to->search == self->searches;
}

static bool reads_from(const task *reader, const task *source) {
    for (int i = 0; i < source->claimed->output_count; i++)
        EACH (x, reader->needs)
            if (*x == source->claimed->outputs[i])
                return true;
    return false;
}

static bool join_sources(grower *self, task *reader) {
    bool has_joined = false;
    for (size_t i = 0; reader->claimed && i < reader->before.count; i++) {
        task *source = reader->before.at[i], *from = leader_of(source), *to = leader_of(reader);
        if (!source->claimed || from == to || !reads_from(reader, source) ||
            has_detour(self, from, to))
            continue;
        to->leader = from;
        EACH (follower, to->after)
            PUSH(self->ctx, from->after, *follower);
        has_joined = true;
    }
    return has_joined;
}

static void add_edges(context *ctx, task *later) {
    EACH (earlier, later->before)
        if (leader_of(*earlier) != leader_of(later))
            PUSH(ctx, leader_of(*earlier)->after, later);
}

void grow_subgraphs(context *ctx, task_list tasks) {
    grower self = {.ctx = ctx};
    /* While the edges are added in order, a search has only the tasks so far to look through. */
    EACH (each, tasks) {
        add_edges(ctx, *each);
        join_sources(&self, *each);
    }
    /* A later join may have taken in the task that stood in an earlier one's way. */
    for (bool has_joined = true; has_joined;) {
        has_joined = false;
        EACH (each, tasks)
            has_joined |= join_sources(&self, *each);
    }
    EACH (each, tasks)
        (*each)->after.count = 0;
    EACH (each, tasks) {
        add_edges(ctx, *each);
        PUSH(ctx, leader_of(*each)->members, *each);
    }
}
