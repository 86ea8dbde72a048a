/* Optionals and maps, and room for strings. */
#include "ir/compound.h"

occ_value *new_compound(program *owner, occ_type type, compound parts) {
    occ_value *x = new_value(owner, type, (occ_shape){0});
    x->compound = duplicate(owner->ctx, &parts, sizeof parts);
    return x;
}

occ_form occ_form_of(const occ_value *x) {
    return x->compound ? x->compound->form : OCC_TENSOR;
}

const char *show_compound(const occ_value *x) {
    context *ctx = x->program->ctx;
    const compound *parts = x->compound;
    if (parts->form == OCC_OPTIONAL)
        return format(ctx, "optional(%s)", show_type(parts->content));
    if (parts->form == OCC_SEQUENCE)
        return format(ctx, "seq(%s)", occ_type_name(x->type));
    return format(ctx, parts->form == OCC_MAP ? "map(%s, %s)" : "seq(map(%s, %s))",
                  occ_type_name(parts->keys->type), occ_type_name(x->type));
}

occ_value *occ_optional(occ_node *node, occ_value *content) {
    compound parts = {
        .form = OCC_OPTIONAL, .is_present = bool_expr(node->program, true), .content = content};
    return new_compound(node->program, content->type, parts);
}

occ_expr *occ_is_present(const occ_value *x) {
    return occ_form_of(x) == OCC_OPTIONAL ? x->compound->is_present : bool_expr(x->program, true);
}

occ_value *occ_content(occ_node *node, occ_value *x) {
    occ_require(node, occ_is_present(x), "%s is empty", occ_describe(x));
    return occ_form_of(x) == OCC_OPTIONAL ? x->compound->content : x;
}

occ_value *occ_map_keys(const occ_value *each) {
    if (occ_form_of(each) != OCC_MAP)
        refuse_current(each->program, "%s is not a map", occ_describe(each));
    return each->compound->keys;
}

occ_value *occ_map_values(const occ_value *each) {
    (void)occ_map_keys(each);
    return each->compound->values;
}

occ_value *occ_labelled_rows(occ_node *node, occ_value *labels, occ_value *rows) {
    if (rows->rank != 2 || !occ_constant_data(labels) || fixed_count(labels) == 0 ||
        (labels->type != OCC_INT64 && labels->type != OCC_STRING))
        occ_refuse(node, "%s cannot label %s", occ_describe(labels), occ_describe(rows));
    occ_require(node, occ_equal(occ_count(labels), rows->dims[1]),
                "%s needs a label for each column, but there are %s", occ_describe(rows),
                occ_show(occ_count(labels)));
    return new_compound(node->program, rows->type,
                        (compound){.form = OCC_LABELLED_ROWS, .keys = labels, .values = rows});
}

static bool is_in_loop(const region *within) {
    return within && (within->counter || is_in_loop(within->parent));
}

/* A size that starts each run at 0, and grows by `more` whenever this point is passed. */
static occ_expr *running_total(occ_node *node, occ_expr *more) {
    enum { DEFAULT_BYTES = 1 << 16 };
    program *owner = node->program;
    symbol *total = new_symbol(owner, SYMBOL_DATA, "text_bytes", 0, LARGEST_DIM);
    total->default_capacity = DEFAULT_BYTES;
    assign_symbol(node, total, occ_size(node, 0));
    step *start = total->assignments.at[0];
    remove_step(start);
    insert_step(&owner->top, start, owner->top.first);
    assign_symbol(node, total, occ_add(total->expr, more));
    return total->expr;
}

/* The strings of earlier turns may still be in use, so each turn of a loop gets fresh bytes. */
occ_arg *occ_text_room(occ_node *node, occ_expr *bytes) {
    bytes = settle_shape(node, OCC_AXES(bytes)).at[0];
    occ_expr *all = is_in_loop(node->program->current_region) ? running_total(node, bytes) : bytes;
    occ_value *room = occ_tensor(node, OCC_UINT8, OCC_AXES(all));
    room->is_variable = room->outlives_run = true;
    return occ_writes_at(room, OCC_AXES(occ_sub(all, bytes)));
}
