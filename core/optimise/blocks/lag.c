/* How long a signal must wait for its sources, and how far it looks back. Each index is bounded for
 * every step up to where its clamps and conditions have settled, and for one stride beyond. */
#include <math.h>
#include <stdlib.h>

#include "ir/runtime/integers.h"
#include "optimise/blocks/streamer.h"

enum { LONGEST_START = 1 << 20, FAR_STEP = 1 << 24 };
#define UNBOUNDED (INT64_C(1) << 36)

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static size_range bounded(double low, double high) {
    return (size_range){(int64_t)fmin(fmax(low, -UNBOUNDED), UNBOUNDED),
                        (int64_t)fmin(fmax(high, -UNBOUNDED), UNBOUNDED)};
}

/* A condition counts as 0 or 1. */
static size_range binary_range(const occ_expr *x, size_range a, size_range b) {
    bool divides = x->type == OCC_SIZE && b.low == b.high && b.low > 0;
    int64_t first = divides ? occ_size_div(a.low, b.low) : 0;
    int64_t last = divides ? occ_size_div(a.high, b.low) : 0;
    if (x->op == OCC_DIV && divides)
        return (size_range){first, last};
    if (x->op == OCC_MOD && divides && first == last)
        return (size_range){a.low - first * b.low, a.high - first * b.low};
    if (x->op == OCC_MIN || (x->op == OCC_AND && x->type == OCC_BOOL))
        return (size_range){lesser(a.low, b.low), lesser(a.high, b.high)};
    if (x->op == OCC_MAX || (x->op == OCC_OR && x->type == OCC_BOOL))
        return (size_range){greater(a.low, b.low), greater(a.high, b.high)};
    switch (x->op) {
    case OCC_LESS: return (size_range){a.high < b.low, a.low < b.high};
    case OCC_LESS_EQUAL: return (size_range){a.high <= b.low, a.low <= b.high};
    case OCC_EQUAL:
        return (size_range){a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high};
    default: return bounded((double)x->low, (double)x->high);
    }
}

static size_range range_at(occ_expr *x, const occ_expr *time, int64_t now) {
    occ_expr *const *in = x->operands;
    if (x == time)
        return (size_range){now, now};
    if (x->kind == EXPR_INDEX)
        return (size_range){0, greater(range_at(in[0], time, now).high - 1, 0)};
    if (x->kind == EXPR_SUM) {
        double low = (double)x->constant.integer, high = low;
        for (int i = 0; i < x->count; i++) {
            size_range part = range_at(in[i], time, now);
            double factor = (double)x->factors[i];
            low += factor * (double)(factor > 0 ? part.low : part.high);
            high += factor * (double)(factor > 0 ? part.high : part.low);
        }
        return bounded(low, high);
    }
    if (x->kind == EXPR_BINARY && (in[0]->type == OCC_SIZE || in[0]->type == OCC_BOOL))
        return binary_range(x, range_at(in[0], time, now), range_at(in[1], time, now));
    if (is_op(x, OCC_NOT) && x->type == OCC_BOOL) {
        size_range holds = range_at(in[0], time, now);
        return (size_range){!holds.high, !holds.low};
    }
    if (x->kind == EXPR_SELECT) {
        size_range holds = range_at(in[0], time, now);
        size_range a = range_at(in[holds.high ? 1 : 2], time, now);
        size_range b = range_at(in[holds.low ? 1 : 2], time, now);
        return (size_range){lesser(a.low, b.low), greater(a.high, b.high)};
    }
    return bounded((double)x->low, (double)x->high);
}

typedef struct {
    streamer *self;
    occ_expr *time;
    map guards; /* by expression: the one that it was last met under */
    reading_list *found;
} collector;

static void collect(collector *with, occ_expr *x, occ_expr *guard) {
    if (!(x->flags & HAS_LOAD) || map_get_pointer(&with->guards, x) == guard)
        return;
    context *ctx = with->self->ctx;
    map_put_pointer(ctx, &with->guards, x, guard);
    signal *source = x->kind == EXPR_LOAD ? signal_of(with->self, x->value) : NULL;
    if (source)
        PUSH(ctx, *with->found, ((reading){source, with->time, x->operands[source->axis], guard}));
    for (int i = 0; i < x->count; i++) {
        occ_expr *first = x->operands[0], *inner = guard;
        if (i > 0 && x->kind == EXPR_SELECT && !(first->flags & HAS_LOAD))
            inner = occ_and(guard, i == 1 ? first : occ_not(first));
        if (i > 0 && x->kind == EXPR_REDUCE)
            inner = occ_and(guard, occ_less(occ_like(first, 0), extent_of(first)));
        collect(with, x->operands[i], inner);
    }
}

void add_readings(streamer *self, occ_expr *time, occ_expr *element, reading_list *found) {
    collector with = {self, time, {0}, found};
    collect(&with, element, bool_expr(self->owner, true));
    map_free(self->ctx, &with.guards);
}

typedef struct {
    const occ_expr *time;
    double constants;
    bool has_choice;
} survey;

static bool see_threshold(visitor *walk, occ_expr *x) {
    survey *found = walk->state;
    if (x->type == OCC_SIZE && (x->kind == EXPR_CONSTANT || x->kind == EXPR_SUM))
        found->constants += fabs((double)x->constant.integer);
    for (int i = 0; x->kind == EXPR_SUM && i < x->count; i++)
        if (x->operands[i]->kind == EXPR_INDEX && x->operands[i] != found->time)
            found->constants += fabs((double)x->factors[i]) * (double)x->operands[i]->high;
    found->has_choice |= x->kind == EXPR_BINARY && x->op >= OCC_MIN;
    return x != found->time;
}

/* The step from which on each stride reads like the one before. */
static int64_t settled_from(const reading *each, int64_t rate) {
    survey found = {.time = each->time};
    visitor walk = {see_threshold, &found, 0};
    visit(&walk, each->index);
    visit(&walk, each->guard);
    return found.has_choice ? (int64_t)fmin((found.constants + 1) * (double)rate, LONGEST_START)
                            : 0;
}

static bool reads_at(const reading *each, int64_t now, size_range *steps) {
    *steps = range_at(each->index, each->time, now);
    return range_at(each->guard, each->time, now).high;
}

/* Refuses a reading that does not keep up with its source. False if it stops after the start. */
static bool follow_steady_state(streamer *self, signal *y, const reading *each, int64_t first) {
    const signal *x = each->source;
    double own_step = (double)self->owner->stream.stride / (double)y->rate;
    double their_step = (double)self->owner->stream.stride / (double)x->rate;
    int64_t strides = FAR_STEP / greater(y->rate, x->rate) + 1;
    bool is_read = false;
    for (int64_t now = first; now < first + 2 * y->rate; now++) {
        size_range near, far;
        bool reads = reads_at(each, now, &near);
        if (reads != reads_at(each, now + strides * y->rate, &far) ||
            (reads && (far.low != near.low + strides * x->rate ||
                       far.high != near.high + strides * x->rate)))
            refuse_whole_signal(y->node);
        if (!reads)
            continue;
        is_read = true;
        double place = (double)now * own_step;
        y->before = x == y ? (y->is_recurrent ? INFINITY : y->before)
                           : fmax(y->before, place - (double)near.low * their_step + x->before);
        if (x != y)
            y->after = fmax(y->after, (double)near.high * their_step + x->after - place);
    }
    return is_read;
}

/* Step t is computed with the stride numbered (t + lag) / rate. */
static int64_t lag_for(const signal *y, const reading *each, int64_t end) {
    const signal *x = each->source;
    int64_t lag = -UNBOUNDED;
    for (int64_t now = 0; now < end; now++) {
        size_range steps;
        if (!reads_at(each, now, &steps))
            continue;
        if (x != y)
            lag = greater(lag, occ_size_div(steps.high + x->lag, x->rate) * y->rate - now);
        else if (y->is_recurrent ? steps.high >= now : steps.low != now || steps.high != now)
            refuse_whole_signal(y->node);
    }
    return lag;
}

static void extend_look_back(const signal *y, const reading *each, int64_t end) {
    signal *x = each->source;
    for (int64_t now = 0; now < end; now++) {
        size_range steps;
        int64_t first = occ_size_div(now + y->lag, y->rate) * x->rate - x->lag;
        if (reads_at(each, now, &steps))
            x->look_back = greater(x->look_back, first - steps.low);
    }
}

void find_lag(streamer *self, signal *y, reading_list readings, int64_t least) {
    bool keeps_reading = false;
    y->lag = least;
    y->before = y->after = readings.count ? -INFINITY : 0;
    EACH (each, readings) {
        int64_t settled = settled_from(each, y->rate);
        keeps_reading |= follow_steady_state(self, y, each, settled);
        y->lag = greater(y->lag, lag_for(y, each, settled + y->rate));
    }
    y->lag = keeps_reading ? y->lag : greater(y->lag, 0);
    if (llabs(y->lag) > FAR_STEP)
        occ_refuse(y->node, "its delay passes the limit of %d steps", FAR_STEP);
    EACH (each, readings) {
        int64_t end = settled_from(each, y->rate) + y->rate;
        extend_look_back(y, each, end);
        self->settled = greater(self->settled, (end + y->lag) / y->rate + 1);
    }
}
