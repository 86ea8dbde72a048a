/* Loops that carry values of any form, as loops over their parts. */
#include <string.h>

#include "ir/compound.h"
#include "resolve/resolver.h"

typedef struct {
    const occ_loop *whole;
    structure *carried;
    bool *ends_present; /* a turn gives it as a value that is not optional */
    bool has_changed;
} carrier;

static void take_turn(occ_node *node, const occ_loop *in_parts, occ_expr *turn,
                      occ_value *const parts[], occ_value *results[]) {
    carrier *self = in_parts->state;
    int count = self->whole->carried_count, gathered = self->whole->gathered_count;
    occ_value **before = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    occ_value **after = occ_allocate(node, (size_t)count + (size_t)gathered, sizeof(occ_value *));
    for (int i = 0; i < count; i++)
        before[i] = from_parts(node, self->carried[i], &parts);
    self->whole->body(node, self->whole, turn, before, after);

    value_list next = {0};
    for (int i = 0; i < count; i++) {
        structure *known = &self->carried[i], found = structure_of(node, after[i]);
        outline common = join_structures(node, *known, found).common;
        if (known->is_sequence &&
            (common.rank != known->common.rank ||
             memcmp(common.sizes, known->common.sizes, sizeof common.sizes) != 0)) {
            known->common = common;
            self->has_changed = true;
        }
        self->ends_present[i] = !found.is_optional;
        add_parts(node, after[i], *known, &next);
    }
    for (int i = 0; i < gathered; i++) {
        if (after[count + i]->compound)
            occ_refuse(node, "only tensors can be gathered, not %s",
                       occ_describe(after[count + i]));
        PUSH(node->program->ctx, next, after[count + i]);
    }
    for (size_t i = 0; i < next.count; i++)
        results[i] = next.at[i];
}

void occ_repeat_loop(occ_node *node, const occ_loop *given, size_t loop_size) {
    occ_loop *loop = copy_struct(NEW(node->program->ctx, occ_loop), sizeof *loop, given, loop_size);
    size_t count = (size_t)loop->carried_count;
    carrier self = {loop, occ_allocate(node, count, sizeof(structure)),
                    occ_allocate(node, count, sizeof(bool)), false};
    enum { MOST_PARTS = 3 };
    size_t room = MOST_PARTS * count + (size_t)loop->gathered_count;
    value_list parts = {occ_allocate(node, room, sizeof(occ_value *)), 0, room};
    for (size_t i = 0; i < count; i++)
        add_parts(node, loop->values[i], self.carried[i] = structure_of(node, loop->values[i]),
                  &parts);
    occ_loop in_parts = *loop;
    in_parts.carried_count = (int)parts.count;
    in_parts.values = parts.at;
    in_parts.body = take_turn;
    in_parts.state = &self;
    repeat_tensors(node, &in_parts, &self.has_changed);

    occ_value *const *results = parts.at;
    for (size_t i = 0; i < count; i++) {
        occ_value *last = from_parts(node, self.carried[i], &results);
        loop->values[i] = self.ends_present[i] ? occ_content(node, last) : last;
    }
    for (int i = 0; i < loop->gathered_count; i++)
        loop->values[loop->carried_count + i] = results[i];
}
