/* Where memory is scarce and every size is fixed: searches for a lower workspace, in which results
 * may overlap their operands. Buffers drop into the lowest gap in turn, and the search is over the
 * order of their turns. */
#include <stdlib.h>
#include <string.h>

#include "plan/buffers.h"

enum { MOST_BUFFERS = 2048, TRIES_A_BUFFER = 300, MOST_COMPARISONS = 20000000 };

/* The other buffer starts at least `above` bytes higher than this one, or `below` bytes lower. */
typedef struct {
    size_t other;
    int64_t above, below;
} distance;

typedef struct {
    buffer *source;
    int64_t bytes, start;
    LIST(distance) distances;
} block;

typedef struct {
    block *blocks;
    size_t count;
    int64_t comparisons;
    uint64_t random;
} search;

typedef struct {
    int64_t top;
    double spread; /* of all the ends, which leads across the many orders that share a top */
} score;

static int64_t lowest_gap(search *self, const block *each) {
    int64_t start = 0;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        self->comparisons += (int64_t)each->distances.count + 1;
        EACH (apart, each->distances) {
            int64_t other = self->blocks[apart->other].start;
            if (other >= 0 && start + apart->above > other && start < other + apart->below) {
                start = other + apart->below;
                has_moved = true;
            }
        }
    }
    return start;
}

static score place_in_order(search *self, const size_t order[]) {
    score result = {0};
    for (size_t i = 0; i < self->count; i++)
        self->blocks[i].start = -1;
    for (size_t i = 0; i < self->count; i++) {
        block *each = &self->blocks[order[i]];
        int64_t end = (each->start = lowest_gap(self, each)) + each->bytes;
        result.top = end > result.top ? end : result.top;
        result.spread += (double)end * (double)end * (double)end * (double)end;
    }
    return result;
}

static size_t random_below(search *self, size_t end) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(self->random >> 33) % end;
}

static void move_turn(size_t order[], size_t from, size_t to) {
    size_t moved = order[from];
    for (; from < to; from++)
        order[from] = order[from + 1];
    for (; from > to; from--)
        order[from] = order[from - 1];
    order[to] = moved;
}

static size_t turn_of(const size_t order[], size_t wanted) {
    size_t turn = 0;
    while (order[turn] != wanted)
        turn++;
    return turn;
}

/* Moves a few neighbours in time, starting with one of the highest or with any. */
static void disturb(search *self, size_t order[], size_t highest) {
    size_t chosen = random_below(self, 2) ? highest : random_below(self, self->count);
    for (size_t moves = 1 + random_below(self, 4); moves-- > 0;) {
        move_turn(order, turn_of(order, chosen), random_below(self, self->count));
        const block *each = &self->blocks[chosen];
        if (each->distances.count > 0)
            chosen = each->distances.at[random_below(self, each->distances.count)].other;
    }
}

static size_t highest_block(const search *self, int64_t top) {
    size_t i = 0;
    while (self->blocks[i].start + self->blocks[i].bytes != top)
        i++;
    return i;
}

static int64_t room_for(const buffer *each, const plan *layout) {
    return each->bytes->low ? each->bytes->low : layout->alignment;
}

static int64_t distance_up(const plan *layout, const buffer *lower, const buffer *upper,
                           bool overlaps) {
    int64_t lead = overlaps ? lead_over(layout, lower, upper) : -1, room = room_for(lower, layout);
    return lead >= 0 && lead < room ? lead : room;
}

static search new_search(program *owner, const plan *layout, buffer_list buffers) {
    search self = {NEW_ARRAY(owner->ctx, block, buffers.count), buffers.count, 0, 1};
    bool overlaps = owner->options->threads == 1;
    for (size_t i = 0; i < buffers.count; i++)
        buffers.at[i]->number = i;
    for (size_t i = 0; i < buffers.count; i++) {
        buffer *each = buffers.at[i];
        self.blocks[i] = (block){.source = each, .bytes = room_for(each, layout)};
        EACH (other, each->conflicts)
            PUSH(owner->ctx, self.blocks[i].distances,
                 ((distance){(*other)->number, distance_up(layout, each, *other, overlaps),
                             distance_up(layout, *other, each, overlaps)}));
    }
    return self;
}

static void adopt(program *owner, const plan *layout, const search *self) {
    for (const block *each = self->blocks; each < self->blocks + self->count; each++) {
        each->source->value->position = size_expr(owner, each->start);
        EACH (apart, each->distances) {
            const block *other = &self->blocks[apart->other];
            if (each->source->first > other->source->first &&
                each->start < other->start + other->bytes &&
                other->start < each->start + each->bytes)
                layout->steps.at[each->source->first - 1]->works_in_place = true;
        }
    }
}

occ_expr *tighten(program *owner, const plan *layout, buffer_list buffers, occ_expr *top) {
    EACH (each, buffers)
        if ((*each)->is_private || (*each)->bytes->kind != EXPR_CONSTANT)
            return top;
    if (buffers.count < 2 || buffers.count > MOST_BUFFERS)
        return top;
    search self = new_search(owner, layout, buffers);
    size_t *best = NEW_ARRAY(owner->ctx, size_t, self.count),
           *tried = NEW_ARRAY(owner->ctx, size_t, self.count);
    for (size_t i = 0; i < self.count; i++)
        best[i] = i; /* lowest first, as they lie now */
    score least = place_in_order(&self, best);
    size_t highest = highest_block(&self, least.top);
    for (size_t i = 0; i < TRIES_A_BUFFER * self.count && self.comparisons < MOST_COMPARISONS;
         i++) {
        memcpy(tried, best, self.count * sizeof *best);
        disturb(&self, tried, highest);
        score found = place_in_order(&self, tried);
        if (found.top < least.top || (found.top == least.top && found.spread <= least.spread)) {
            least = found;
            highest = highest_block(&self, least.top);
            memcpy(best, tried, self.count * sizeof *best);
        }
    }
    if (least.top >= top->low)
        return top;
    place_in_order(&self, best);
    adopt(owner, layout, &self);
    return size_expr(owner, least.top);
}
