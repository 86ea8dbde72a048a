/* A node's attributes, as its plugin reads them. */
#include <string.h>

#include "resolve/resolver.h"

const attribute *find_attribute(const attribute_list *attributes, const char *name) {
    EACH (each, *attributes)
        if (*each->name == *name && !strcmp(each->name, name))
            return each;
    return NULL;
}

/* NULL if it is absent. */
static const attribute *optional(occ_node *node, const char *name, attribute_kind kind) {
    const attribute *found = find_attribute(&node->attributes, name);
    if (found && found->kind != kind)
        occ_refuse(node, "its plugin reads the attribute '%s', of kind %s, as %s", name,
                   attribute_kind_name(found->kind), attribute_kind_name(kind));
    return found;
}

static const attribute *required(occ_node *node, const char *name, attribute_kind kind) {
    const attribute *found = optional(node, name, kind);
    if (!found || (kind == ATTRIBUTE_GRAPH && !found->graph))
        occ_refuse(node, "the attribute '%s' is required", name);
    return found;
}

bool occ_has_attr(const occ_node *node, const char *name) {
    return find_attribute(&node->attributes, name) != NULL;
}

const char *occ_attr_name(const occ_node *node, int position) {
    return (size_t)position < node->attributes.count ? node->attributes.at[position].name : NULL;
}

const char *occ_attr_kind(const occ_node *node, const char *name) {
    const attribute *found = find_attribute(&node->attributes, name);
    return found ? attribute_kind_name(found->kind) : NULL;
}

int64_t occ_attr_int(occ_node *node, const char *name) {
    return required(node, name, ATTRIBUTE_INT)->ints[0];
}

double occ_attr_float(occ_node *node, const char *name) {
    return required(node, name, ATTRIBUTE_FLOAT)->floats[0];
}

const char *occ_attr_string(occ_node *node, const char *name) {
    return required(node, name, ATTRIBUTE_STRING)->strings[0];
}

occ_graph *occ_attr_graph(occ_node *node, const char *name) {
    return required(node, name, ATTRIBUTE_GRAPH)->graph;
}

occ_type occ_attr_type(occ_node *node, const char *name) {
    int64_t number = occ_attr_int(node, name);
    if (!is_tensor_type(number))
        occ_refuse(node, "%s is %lld, which is not an element type", name, (long long)number);
    return (occ_type)number;
}

int occ_attr_choice(occ_node *node, const char *name, const char *choices) {
    if (!occ_has_attr(node, name))
        return 0;
    const char *given = occ_attr_string(node, name), *choice = choices;
    for (int position = 0; *choice; position++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(given) && !strncmp(choice, given, length))
            return position;
        choice += length + (choice[length] == '|');
    }
    occ_refuse(node, "%s is '%s', but must be one of %s", name,
               printable(node->program->ctx, given), choices);
}

int64_t occ_attr_int_or(occ_node *node, const char *name, int64_t fallback) {
    return occ_has_attr(node, name) ? occ_attr_int(node, name) : fallback;
}

double occ_attr_float_or(occ_node *node, const char *name, double fallback) {
    return occ_has_attr(node, name) ? occ_attr_float(node, name) : fallback;
}

occ_ints occ_attr_ints(occ_node *node, const char *name) {
    const attribute *found = optional(node, name, ATTRIBUTE_INTS);
    return found ? (occ_ints){found->count, found->ints} : (occ_ints){0};
}

occ_floats occ_attr_floats(occ_node *node, const char *name) {
    const attribute *found = optional(node, name, ATTRIBUTE_FLOATS);
    return found ? (occ_floats){found->count, found->floats} : (occ_floats){0};
}

occ_strings occ_attr_strings(occ_node *node, const char *name) {
    const attribute *found = optional(node, name, ATTRIBUTE_STRINGS);
    return found ? (occ_strings){found->count, found->strings} : (occ_strings){0};
}

occ_value *weight_value(occ_node *node, tensor_data data) {
    occ_shape shape = {0};
    for (int axis = 0; axis < data.rank; axis++)
        occ_append(&shape, occ_size(node, data.dims[axis]));
    if (!is_packed(data.type))
        return stored_constant(node->program, data.type, shape, data.elements);
    occ_expr *bytes = occ_size(node, (int64_t)packed_bytes(data.type, data.count));
    return unpacked(node, stored_constant(node->program, OCC_UINT8, OCC_AXES(bytes), data.elements),
                    data.type, shape);
}

occ_value *occ_attr_constant(occ_node *node, const char *name) {
    static const int64_t no_elements;
    const attribute *found = find_attribute(&node->attributes, name);
    if (!found)
        return NULL;
    const char *label = node->output_names && node->output_count ? node->output_names[0] : name;
    if (found->tensor)
        return weight_value(node, read_stored_tensor(node->program->file, found->tensor, label));

    tensor_data data = {.rank = found->kind > ATTRIBUTE_STRING, .dims = {found->count}};
    switch (found->kind) {
    case ATTRIBUTE_FLOAT:
    case ATTRIBUTE_FLOATS: data.type = OCC_FLOAT, data.elements = found->floats; break;
    case ATTRIBUTE_INT:
    case ATTRIBUTE_INTS: data.type = OCC_INT64, data.elements = found->ints; break;
    case ATTRIBUTE_STRING:
    case ATTRIBUTE_STRINGS: data.type = OCC_STRING, data.elements = found->strings; break;
    default: occ_refuse(node, "the attribute '%s' holds no tensor", name);
    }
    data.elements = data.elements ? data.elements : &no_elements;
    return weight_value(node, data);
}
