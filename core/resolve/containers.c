/* Sequences, optionals and maps as a model declares them. */
#include "ir/compound.h"
#include "resolve/resolver.h"

declared_form declared_form_of(const Onnx__TypeProto *type) {
    declared_form found = {0};
    found.is_optional = type && type->value_case == ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
    type = found.is_optional ? type->optional_type->elem_type : type;
    found.is_sequence = type && type->value_case == ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
    type = found.is_sequence ? type->sequence_type->elem_type : type;
    if (type && type->value_case == ONNX__TYPE_PROTO__VALUE_MAP_TYPE && !found.is_optional &&
        !found.is_sequence) {
        found.key_type = is_tensor_type(type->map_type->key_type)
                             ? (occ_type)type->map_type->key_type
                             : OCC_INT64;
        type = type->map_type->value_type;
    }
    found.tensor = type;
    return found;
}

const char *part_name(context *ctx, const char *whole, port_role role) {
    static const char *const endings[] = {"",      "_is_present", "_elements", "_table",
                                          "_keys", "_values",     ""};
    return format(ctx, "%s%s", whole, endings[role]);
}

outline declared_outline(program *owner, const Onnx__TypeProto__Tensor *type) {
    if (!type->shape || type->shape->n_dim > OCC_MAX_RANK)
        return (outline){.rank = MIXED_RANKS};
    outline common = {.rank = (int)type->shape->n_dim};
    for (int axis = 0; axis < common.rank; axis++) {
        int64_t size = fixed_dim(type->shape->dim[axis]);
        common.sizes[axis] = size >= 0 && size <= LARGEST_DIM ? size_expr(owner, size) : NULL;
    }
    return common;
}

occ_value *occ_empty_optional(occ_node *node, const char *name) {
    const attribute *given = find_attribute(&node->attributes, name);
    const Onnx__AttributeProto *message = given ? given->message : NULL;
    declared_form form = declared_form_of(message ? message->tp : NULL);
    const Onnx__TypeProto__Tensor *tensor = declared_tensor(form.tensor);
    if (!tensor || !is_tensor_type(tensor->elem_type) || form.key_type)
        occ_refuse(node,
                   "with no input, the attribute '%s' must give the type of a tensor or a sequence",
                   name);
    occ_type type = (occ_type)tensor->elem_type;
    occ_value *content =
        form.is_sequence ? occ_sequence(node, type, 0, NULL)
                         : occ_fill(node, OCC_AXES(occ_size(node, 0)), occ_integer(node, type, 0));
    return new_compound(node->program, type,
                        (compound){.form = OCC_OPTIONAL,
                                   .is_present = bool_expr(node->program, false),
                                   .content = content});
}
