/* Values of any form as lists of tensors: whether it is present, then the tensor, or else a
 * sequence's elements and table. */
#include "ir/compound.h"

structure structure_of(occ_node *node, const occ_value *x) {
    structure found = {.is_optional = occ_form_of(x) == OCC_OPTIONAL, .type = x->type};
    const occ_value *content = found.is_optional ? x->compound->content : x;
    found.is_sequence = content->compound && content->compound->form == OCC_SEQUENCE;
    if (content->compound && !found.is_sequence)
        occ_refuse(node, "%s cannot pass through a branch or a loop", occ_describe(x));
    found.common = found.is_sequence ? content->compound->common : outline_of(content);
    if (occ_is(occ_is_present(x), 0))
        found.common = (outline){.rank = NO_ITEMS};
    return found;
}

structure join_structures(occ_node *node, structure a, structure b) {
    if (a.is_sequence != b.is_sequence || (a.is_sequence && a.type != b.type))
        occ_refuse(node, "one value is a %s of %s and also a %s of %s",
                   a.is_sequence ? "sequence" : "tensor", occ_type_name(a.type),
                   b.is_sequence ? "sequence" : "tensor", occ_type_name(b.type));
    a.is_optional |= b.is_optional;
    a.common = join_outlines(a.common, b.common);
    return a;
}

void add_parts(occ_node *node, occ_value *x, structure as, value_list *parts) {
    context *ctx = node->program->ctx;
    occ_value *content = occ_form_of(x) == OCC_OPTIONAL ? x->compound->content : x;
    if (as.is_optional)
        PUSH(ctx, *parts, occ_fill(node, (occ_shape){0}, occ_is_present(x)));
    else
        content = occ_content(node, x);
    if (as.is_sequence) {
        const compound *packed_form = pack_sequence(node, content);
        PUSH(ctx, *parts, packed_form->elements);
        PUSH(ctx, *parts, packed_form->table);
        return;
    }
    if (occ_is(occ_is_present(x), 0) &&
        as.common.rank >= 0) { /* anything of the right rank will do */
        occ_shape shape = {0};
        for (int axis = 0; axis < as.common.rank; axis++)
            occ_append(&shape, as.common.sizes[axis] ? as.common.sizes[axis] : occ_size(node, 0));
        content = occ_fill(node, shape, occ_integer(node, x->type, 0));
    }
    PUSH(ctx, *parts, content);
}

occ_value *from_parts(occ_node *node, structure as, occ_value *const **parts) {
    occ_expr *is_present = as.is_optional ? occ_element(*(*parts)++, 0) : NULL;
    occ_value *content = *(*parts)++;
    if (as.is_sequence)
        content = packed_sequence(node->program, content, *(*parts)++, as.common);
    if (!is_present)
        return content;
    return new_compound(
        node->program, content->type,
        (compound){.form = OCC_OPTIONAL, .is_present = is_present, .content = content});
}
