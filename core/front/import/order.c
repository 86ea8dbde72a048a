/* A topological order that keeps the file's own wherever that is one. */
#include "base/text.h"
#include "front/import/import.h"

typedef struct {
    source_node *node;
    size_t next_operand;
} frame;
typedef LIST(frame) path;

static OCC_NORETURN void fail_with_cycle(context *ctx, const path *walk, const source_node *start) {
    enum { MOST_SHOWN = 6 };
    text names = {.ctx = ctx};
    size_t shown = 0;
    for (size_t i = walk->count; walk->at[--i].node != start;)
        if (++shown <= MOST_SHOWN)
            text_printf(&names, "%s, which feeds ", source_label(ctx, walk->at[i].node));
    fail(ctx, "the graph has a cycle: %s feeds %s%s%s", source_label(ctx, start),
         text_string(&names), shown > MOST_SHOWN ? "others that feed " : "",
         shown ? "the first" : "itself");
}

/* The next operand's producer, if that is in this graph. */
static source_node *next_producer(frame *top, const occ_graph *graph) {
    const source_node *node = top->node;
    size_t i = top->next_operand++;
    const source_tensor *operand =
        i < node->inputs.count ? node->inputs.at[i] : node->captures.at[i - node->inputs.count];
    return operand && operand->graph == graph ? operand->producer : NULL;
}

void sort_nodes(context *ctx, occ_graph *graph) {
    __typeof__(graph->nodes) sorted = {0};
    path walk = {0};
    EACH (start, graph->nodes) {
        if ((*start)->order == UNSORTED)
            PUSH(ctx, walk, ((frame){*start, 0}));
        while (walk.count > 0) {
            frame *top = &walk.at[walk.count - 1];
            top->node->order = SORTING;
            if (top->next_operand == top->node->inputs.count + top->node->captures.count) {
                top->node->order = SORTED;
                PUSH(ctx, sorted, top->node);
                walk.count--;
                continue;
            }
            source_node *producer = next_producer(top, graph);
            if (producer && producer->order == SORTING)
                fail_with_cycle(ctx, &walk, producer);
            if (producer && producer->order == UNSORTED)
                PUSH(ctx, walk, ((frame){producer, 0}));
        }
    }
    graph->nodes = sorted;
}
