#include "items.h"

#include <onnxcc/plugin.h>

enum { MOST_UNROLLED = 512 };

static void take_item(occ_node *node, const occ_loop *loop, occ_expr *turn,
                      occ_value *const carried[], occ_value *results[]) {
    item_step *const *step = loop->state;
    for (int i = 0; i < loop->carried_count; i++)
        results[i] = carried[i];
    (*step)(node, turn, results);
}

void for_each_item(occ_node *node, occ_expr *length, item_step *step, int count,
                   occ_value *values[]) {
    int64_t fixed;
    if (occ_known_int(length, &fixed) && fixed <= MOST_UNROLLED)
        for (int64_t position = 0; position < fixed; position++)
            step(node, occ_size(node, position), values);
    else
        occ_repeat(node, &(occ_loop){.turns = length,
                                     .carried_count = count,
                                     .values = values,
                                     .body = take_item,
                                     .state = &step});
}

occ_value *appended(occ_node *node, occ_value *sequence, occ_value *item) {
    /* An empty list has no items to disagree with, so the first one decides its type. */
    if (occ_is(occ_sequence_length(sequence), 0))
        return occ_sequence(node, occ_type_of(item), 1, &item);
    return occ_sequence_with(node, sequence, occ_sequence_length(sequence), item);
}
