/* Sequences: a list of values while that is possible, and otherwise one tensor of all the elements
 * with a table of the items. A table may come from the caller, so each use of it is checked. */
#include "ir/compound.h"

outline outline_of(const occ_value *tensor) {
    outline found = {.rank = tensor->rank};
    for (int axis = 0; axis < tensor->rank; axis++)
        found.sizes[axis] = is_static(tensor->dims[axis]) ? tensor->dims[axis] : NULL;
    return found;
}

outline join_outlines(outline a, outline b) {
    if (a.rank == NO_ITEMS || b.rank == NO_ITEMS)
        return a.rank == NO_ITEMS ? b : a;
    if (a.rank != b.rank)
        return (outline){.rank = MIXED_RANKS};
    for (int axis = 0; axis < a.rank; axis++)
        a.sizes[axis] = a.sizes[axis] == b.sizes[axis] ? a.sizes[axis] : NULL;
    return a;
}

static void check_item(occ_node *node, occ_type type, const occ_value *item) {
    if (item->compound || item->type != type)
        occ_refuse(node, "a sequence of %s cannot hold %s", occ_type_name(type),
                   occ_describe(item));
}

occ_value *occ_sequence(occ_node *node, occ_type type, int count, occ_value *const items[]) {
    compound list = {.form = OCC_SEQUENCE, .is_listed = true, .common.rank = NO_ITEMS};
    for (int i = 0; i < count; i++) {
        check_item(node, type, items[i]);
        list.common = join_outlines(list.common, outline_of(items[i]));
        PUSH(node->program->ctx, list.items, items[i]);
    }
    return new_compound(node->program, type, list);
}

occ_value *packed_sequence(program *owner, occ_value *elements, occ_value *table, outline common) {
    return new_compound(
        owner, elements->type,
        (compound){.form = OCC_SEQUENCE, .elements = elements, .table = table, .common = common});
}

static const compound *parts_of(const occ_value *sequence) {
    if (occ_form_of(sequence) != OCC_SEQUENCE)
        refuse_current(sequence->program, "%s is not a sequence", occ_describe(sequence));
    return sequence->compound;
}

occ_expr *occ_sequence_length(const occ_value *sequence) {
    const compound *parts = parts_of(sequence);
    return parts->is_listed ? size_expr(sequence->program, (int64_t)parts->items.count)
                            : parts->table->dims[0];
}

static void put_elements(occ_node *node, occ_value *elements, occ_expr *start, occ_value *item) {
    occ_index at = occ_index_over(node, occ_shape_of(item));
    occ_assign(node, at, elements,
               OCC_AXES(occ_add(start, occ_ravel(node, at, occ_shape_of(item)))),
               occ_load(item, at));
}

/* What a table says of `item`, in the given column. */
static occ_expr *table_entry(occ_node *node, const occ_value *item, occ_expr *start,
                             occ_expr *column) {
    if (item->rank > ITEM_MOST_RANK)
        occ_refuse(node, "%s passes the limit of %d axes for an item of a sequence",
                   occ_describe(item), ITEM_MOST_RANK);
    occ_expr *row[ITEM_COLUMNS] = {start, occ_size(node, item->rank)};
    for (int axis = 0; axis < ITEM_MOST_RANK; axis++)
        row[ITEM_SIZES + axis] = axis < item->rank ? item->dims[axis] : occ_size(node, 0);
    return occ_cast(occ_pick(column, ITEM_COLUMNS, row), OCC_INT64);
}

const compound *pack_sequence(occ_node *node, occ_value *sequence) {
    const compound *list = parts_of(sequence);
    if (!list->is_listed)
        return list;
    occ_expr *total = occ_size(node, 0), *start = total, *columns = occ_size(node, ITEM_COLUMNS);
    EACH (item, list->items)
        total = occ_add(total, occ_count(*item));
    occ_value *elements = occ_tensor(node, sequence->type, OCC_AXES(total));
    occ_value *table =
        occ_tensor(node, OCC_INT64, OCC_AXES(occ_sequence_length(sequence), columns));
    EACH (item, list->items) {
        occ_index column = occ_index_over(node, OCC_AXES(columns));
        occ_index at = occ_join(OCC_AXES(occ_size(node, item - list->items.at)), column);
        put_elements(node, elements, start, *item);
        occ_assign(node, column, table, at, table_entry(node, *item, start, column.at[0]));
        start = occ_add(start, occ_count(*item));
    }
    settle_value(elements);
    settle_value(table);
    return packed_sequence(node->program, elements, table, list->common)->compound;
}

static void require_position(occ_node *node, const occ_value *sequence, occ_expr *position,
                             int spare) {
    occ_expr *length = occ_sequence_length(sequence);
    occ_require(node, occ_within(position, occ_plus(length, spare)),
                "position %s is outside %s, which has %s items", occ_show(position),
                occ_describe(sequence), occ_show(length));
}

static occ_expr *read_table(const compound *parts, occ_expr *position, int column) {
    return occ_cast(
        occ_load(parts->table, OCC_AXES(position, size_expr(position->program, column))), OCC_SIZE);
}

static occ_shape item_shape(occ_node *node, const compound *parts, occ_expr *position) {
    occ_shape shape = {0};
    add_requirement(node, occ_equals(read_table(parts, position, ITEM_RANK), parts->common.rank),
                    OCC_BAD_VALUE);
    for (int axis = 0; axis < parts->common.rank; axis++) {
        occ_expr *size = read_table(parts, position, ITEM_SIZES + axis),
                 *known = parts->common.sizes[axis];
        add_requirement(node,
                        known ? occ_equal(size, known) : occ_less_equal(occ_size(node, 0), size),
                        OCC_BAD_VALUE);
        occ_append(&shape, known ? known : size);
    }
    return shape;
}

occ_value *occ_sequence_item(occ_node *node, occ_value *sequence, occ_expr *position) {
    require_position(node, sequence, position, 0);
    if (sequence->compound->is_listed && position->kind == EXPR_CONSTANT)
        return sequence->compound->items.at[position->low];
    const compound *parts = pack_sequence(node, sequence);
    if (parts->common.rank < 0 || parts->common.rank > ITEM_MOST_RANK)
        occ_refuse(node, "the items of %s have no single known rank, which a tensor needs",
                   occ_describe(sequence));
    occ_shape shape = item_shape(node, parts, position);
    occ_expr *total = parts->elements->dims[0], *start = read_table(parts, position, ITEM_START);
    occ_expr *count = occ_bounded(node, occ_checked_product(node, shape), total);
    add_requirement(node, occ_within(start, occ_plus(occ_sub(total, count), 1)), OCC_BAD_VALUE);
    occ_index at = occ_index_over(node, OCC_AXES(count));
    return occ_reshaped(
        node, occ_formula(node, at, occ_load(parts->elements, OCC_AXES(occ_add(start, at.at[0])))),
        shape);
}

/* A list with `item` put in at `position`, or with no `item`, with that position left out. */
static occ_value *edited_list(occ_node *node, const occ_value *sequence, size_t position,
                              occ_value *item) {
    const value_list *old = &sequence->compound->items;
    value_list items = {0};
    for (size_t i = 0; i <= old->count; i++) {
        if (i == position && item)
            PUSH(node->program->ctx, items, item);
        if (i < old->count && (i != position || item))
            PUSH(node->program->ctx, items, old->at[i]);
    }
    return occ_sequence(node, sequence->type, (int)items.count, items.at);
}

/* The table's entry for a row of one that has `change` more rows from `position` on. */
static occ_expr *moved_entry(const compound *old, occ_index at, occ_expr *position, int change) {
    occ_expr *row = occ_select(occ_less(at.at[0], position), at.at[0], occ_plus(at.at[0], -change));
    return occ_load(old->table, occ_with(at, 0, row));
}

occ_value *occ_sequence_with(occ_node *node, occ_value *sequence, occ_expr *position,
                             occ_value *item) {
    require_position(node, sequence, position, 1);
    check_item(node, sequence->type, item);
    if (sequence->compound->is_listed && position->kind == EXPR_CONSTANT)
        return edited_list(node, sequence, (size_t)position->low, item);
    const compound *old = pack_sequence(node, sequence);
    occ_expr *end = old->elements->dims[0];
    occ_value *elements = occ_tensor(node, sequence->type, OCC_AXES(occ_add(end, occ_count(item))));
    put_elements(node, elements, occ_size(node, 0), old->elements);
    put_elements(node, elements, end, item);
    occ_index at =
        occ_index_over(node, OCC_AXES(occ_plus(old->table->dims[0], 1), old->table->dims[1]));
    occ_expr *entry =
        occ_select(occ_equal(at.at[0], position), table_entry(node, item, end, at.at[1]),
                   moved_entry(old, at, position, 1));
    return packed_sequence(node->program, elements, occ_formula(node, at, entry),
                           join_outlines(old->common, outline_of(item)));
}

/* Its elements stay where they are. */
occ_value *occ_sequence_without(occ_node *node, occ_value *sequence, occ_expr *position) {
    require_position(node, sequence, position, 0);
    if (sequence->compound->is_listed && position->kind == EXPR_CONSTANT)
        return edited_list(node, sequence, (size_t)position->low, NULL);
    const compound *old = pack_sequence(node, sequence);
    occ_index at =
        occ_index_over(node, OCC_AXES(occ_plus(old->table->dims[0], -1), old->table->dims[1]));
    return packed_sequence(node->program, old->elements,
                           occ_formula(node, at, moved_entry(old, at, position, -1)), old->common);
}
