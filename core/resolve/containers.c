/* Sequences, optionals and maps as a model declares them. */
#include "ir/compound.h"
#include "resolve/resolver.h"

const char *part_name(context *ctx, const char *whole, port_role role) {
    static const char *const endings[] = {"",      "_is_present", "_elements", "_table",
                                          "_keys", "_values",     ""};
    return format(ctx, "%s%s", whole, endings[role]);
}

outline declared_outline(program *owner, const tensor_declaration *type) {
    if (!type->has_shape || type->rank > OCC_MAX_RANK)
        return (outline){.rank = MIXED_RANKS};
    outline common = {.rank = (int)type->rank};
    for (int axis = 0; axis < common.rank; axis++) {
        int64_t size = type->axes[axis].size;
        common.sizes[axis] = size >= 0 && size <= LARGEST_DIM ? size_expr(owner, size) : NULL;
    }
    return common;
}

occ_value *occ_empty_optional(occ_node *node, const char *name) {
    const attribute *given = find_attribute(&node->attributes, name);
    declaration form = given && given->type ? *given->type : (declaration){0};
    const tensor_declaration *tensor = form.tensor;
    if (!tensor || !is_tensor_type(tensor->type) || form.key_type)
        occ_refuse(node,
                   "with no input, the attribute '%s' must give the type of a tensor or a sequence",
                   name);
    occ_type type = (occ_type)tensor->type;
    occ_value *content =
        form.is_sequence ? occ_sequence(node, type, 0, NULL)
                         : occ_fill(node, OCC_AXES(occ_size(node, 0)), occ_integer(node, type, 0));
    return new_compound(node->program, type,
                        (compound){.form = OCC_OPTIONAL,
                                   .is_present = bool_expr(node->program, false),
                                   .content = content});
}
