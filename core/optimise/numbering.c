/* Value numbering: nodes with the same operator, attributes and inputs give the same values. */
#include <stdlib.h>
#include <string.h>

#include "optimise/passes.h"

enum { MOST_ELEMENTS_IN_KEY = 64 };

typedef struct {
    context *ctx;
    map *firsts; /* by value */
    map by_key;  /* the first node */
    text key;
    LIST(const attribute *) attributes;
} numbering;

const occ_value *first_equal(const map *firsts, const occ_value *x) {
    const occ_value *first = map_get_pointer(firsts, x);
    return first ? first : x;
}

/* Keys are strings, so these are in hexadecimal. */
static void add_bytes(text *key, const void *bytes, size_t size) {
    for (const unsigned char *byte = bytes; size > 0; size--, byte++)
        text_add_bytes(key,
                       (char[]){"0123456789abcdef"[*byte >> 4], "0123456789abcdef"[*byte & 15]}, 2);
    text_add_char(key, ' ');
}

#define ADD(key, type, value) add_bytes(key, &(type){value}, sizeof(type))

static void add_string(text *key, const char *string) {
    ADD(key, uint32_t, (uint32_t)strlen(string));
    text_add(key, string);
}

static bool has_static_elements(const occ_value *x, int64_t count) {
    for (int64_t i = 0; x->elements && i < count; i++)
        if (!x->elements[i] || !is_static(x->elements[i]))
            return false;
    return x->elements != NULL;
}

/* Exporters give each node its own copy of a small constant or a shape, so those go by content. */
static void add_input(numbering *self, const occ_value *x) {
    text *key = &self->key;
    int64_t count = x && !x->compound && !x->is_variable ? fixed_count(x) : -1;
    bool is_small = count > 0 && count <= MOST_ELEMENTS_IN_KEY;
    bool has_data = is_small && x->data && x->type != OCC_STRING && !is_swappable(x);
    if (!has_data && !(is_small && has_static_elements(x, count))) {
        ADD(key, uintptr_t, x ? (uintptr_t)first_equal(self->firsts, x) : 0);
        return;
    }
    text_printf(key, "%c%d ", has_data ? 'd' : 's', x->type);
    add_bytes(key, x->dims, (size_t)x->rank * sizeof(occ_expr *));
    if (has_data)
        add_bytes(key, x->data, fixed_bytes(x));
    else
        add_bytes(key, x->elements, (size_t)count * sizeof(occ_expr *));
}

static void add_attribute(text *key, const attribute *each) {
    add_string(key, each->name);
    ADD(key, uint32_t, (uint32_t)each->count << 4 | each->kind);
    if (each->ints)
        add_bytes(key, each->ints, (size_t)each->count * sizeof *each->ints);
    if (each->floats)
        add_bytes(key, each->floats, (size_t)each->count * sizeof *each->floats);
    for (int i = 0; each->strings && i < each->count; i++)
        add_string(key, each->strings[i]);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const attribute *const *)a)->name, (*(const attribute *const *)b)->name);
}

/* False for a node with an attribute that cannot be compared, such as a subgraph. */
static bool add_attributes(numbering *self, const occ_node *node) {
    self->attributes.count = 0;
    EACH (each, node->attributes) {
        if (each->kind > ATTRIBUTE_STRING &&
            (each->kind < ATTRIBUTE_FLOATS || each->kind > ATTRIBUTE_STRINGS))
            return false;
        PUSH(self->ctx, self->attributes, each);
    }
    if (self->attributes.count > 1)
        qsort(self->attributes.at, self->attributes.count, sizeof(attribute *), by_name);
    EACH (each, self->attributes)
        add_attribute(&self->key, *each);
    return true;
}

static const char *key_of(numbering *self, const occ_node *node) {
    text *key = &self->key;
    key->length = 0;
    add_string(key, node->domain);
    add_string(key, node->op_type);
    ADD(key, uint32_t, (uint32_t)node->opset);
    for (int i = 0; i < node->output_count; i++)
        text_add_char(key, node->outputs[i] ? '+' : '-');
    for (int i = 0; i < node->input_count; i++)
        add_input(self, node->inputs[i]);
    text_add_char(key, '<');
    return add_attributes(self, node) ? text_string(key) : NULL;
}

/* Sizes that depend on data have a symbol for each node, which keeps such results apart. */
static bool are_alike(const occ_value *a, const occ_value *b) {
    bool is_alike = !a->compound && !b->compound && !a->has_own_rank && !b->has_own_rank &&
                    a->type == b->type && a->rank == b->rank;
    for (int axis = 0; is_alike && axis < a->rank; axis++)
        is_alike = a->dims[axis] == b->dims[axis];
    return is_alike;
}

static void number_outputs(numbering *self, const occ_node *node) {
    const char *key = node->is_unique || node->input_count == 0 ? NULL : key_of(self, node);
    if (!key)
        return;
    const occ_node *first = map_get(&self->by_key, key);
    if (!first)
        map_put(self->ctx, &self->by_key, duplicate(self->ctx, key, self->key.length), node);
    for (int i = 0; first && i < node->output_count; i++)
        if (node->outputs[i] && are_alike(node->outputs[i], first->outputs[i]))
            map_put_pointer(self->ctx, self->firsts, node->outputs[i],
                            first_equal(self->firsts, first->outputs[i]));
}

map number_values(program *owner) {
    map firsts = {0};
    numbering self = {.ctx = owner->ctx, .firsts = &firsts, .key = {.ctx = owner->ctx}};
    EACH (node, owner->nodes)
        number_outputs(&self, *node);
    map_free(self.ctx, &self.by_key);
    text_free(&self.key);
    return firsts;
}
