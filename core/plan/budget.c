/* --max-ram: what a plan needs, and why it is too much. */
#include <stdlib.h>

#include "base/text.h"
#include "plan/buffers.h"

enum { MOST_NAMED = 6 };

static int64_t port_bytes(const program *owner, const plan *layout) {
    int64_t total = 0;
    for (size_t i = 0; !owner->options->io_in_workspace && i < port_count(owner); i++) {
        int64_t count = most_of(layout->port_counts[i]);
        if (count < 0)
            return -1;
        total += count * (int64_t)element_bytes(port_at(owner, i)->value->type);
    }
    return total;
}

int64_t ram_needed(const program *owner, const plan *layout) {
    int64_t ports = port_bytes(owner, layout);
    if (ports < 0 || layout->most_bytes < 0)
        fail(owner->ctx,
             "--max-ram needs a bound on every size, but some are left open\nhint: fix or "
             "bound the dimensions with --dim or --input-shape");
    return layout->most_bytes + ports;
}

static int larger_first(const void *a, const void *b) {
    const buffer *x = *(buffer *const *)a, *y = *(buffer *const *)b;
    int64_t gap = most_of(y->bytes) - most_of(x->bytes);
    return gap ? (gap < 0 ? -1 : 1) : x->value->id < y->value->id ? -1 : 1;
}

static size_t fullest_time(context *ctx, const plan *layout) {
    size_t end = layout->steps.count + 2, fullest = 0;
    int64_t *changes = NEW_ARRAY(ctx, int64_t, end + 1), alive = 0, most = 0;
    EACH (each, layout->buffers) {
        changes[(*each)->first] += most_of((*each)->bytes);
        changes[(*each)->last < end ? (*each)->last + 1 : end] -= most_of((*each)->bytes);
    }
    for (size_t time = 0; time < end; time++) {
        alive += changes[time];
        fullest = alive > most ? time : fullest;
        most = alive > most ? alive : most;
    }
    return fullest;
}

void refuse_for_ram(const program *owner, const plan *layout) {
    context *ctx = owner->ctx;
    size_t time = fullest_time(ctx, layout);
    buffer_list alive = {0};
    EACH (each, layout->buffers)
        if ((*each)->first <= time && time <= (*each)->last)
            PUSH(ctx, alive, *each);
    if (alive.count > 0)
        qsort(alive.at, alive.count, sizeof(buffer *), larger_first);
    text causes = {.ctx = ctx};
    for (size_t i = 0; i < alive.count && i < MOST_NAMED; i++) {
        const occ_value *x = alive.at[i]->value;
        text_printf(&causes, "\n  %lld bytes: %s%s%s", (long long)most_of(alive.at[i]->bytes),
                    occ_describe(x), x->producer ? " of " : "",
                    x->producer ? node_label(x->producer) : "");
    }
    if (port_bytes(owner, layout) > 0)
        text_printf(&causes,
                    "\n  %lld bytes: the inputs and outputs\nhint: --io-in-workspace lets the "
                    "steps reuse their room",
                    (long long)port_bytes(owner, layout));
    fail(ctx,
         "the model needs %lld bytes of RAM at the least, but --max-ram is %lld. At the peak it "
         "holds:%s",
         (long long)ram_needed(owner, layout), (long long)owner->options->max_ram,
         text_string(&causes));
}
