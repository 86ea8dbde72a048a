/* The names and types by which the caller knows tensors and dimensions. */
#include <string.h>

#include "emit/emitter.h"

const char *name_of(const emitter *self, const void *named) {
    return map_get_pointer(&self->names, named);
}

const char *label_of(const emitter *self, const port *each) {
    return map_get_pointer(&self->labels, each);
}

const char *field_of(const emitter *self, const symbol *size) {
    return map_get_pointer(&self->field_names, size);
}

int field_position(const emitter *self, const symbol *size) {
    for (size_t i = 0; i < self->fields.count; i++)
        if (self->fields.at[i] == size)
            return (int)i;
    return -1;
}

static void add_field(emitter *self, map *used, symbol *size, const char *wanted) {
    const char *name = identifier_from(self->ctx, wanted, true);
    size_t length = strlen(self->macro_prefix);
    bool is_macro = prelude_takes(self->helpers, name) ||
                    (!strncmp(name, self->macro_prefix, length) && name[length] == '_');
    const char *unique = name = is_macro ? identifier_from(self->ctx, wanted, false) : name;
    for (int n = 2; map_get(used, unique); n++)
        unique = format(self->ctx, "%s_%d", name, n);
    map_put(self->ctx, used, unique, size);
    map_put_pointer(self->ctx, &self->field_names, size, unique);
    if (is_length_in_state(size))
        PUSH(self->ctx, self->lengths, size);
    else
        PUSH(self->ctx, self->fields, size);
}

/* Keeps clear of loops' variables and steps' parameters (i, j, k, i3, x0, y), and of the names in
 * the functions for bindings. */
static void name_variable(emitter *self, const symbol *size, const char *wanted) {
    const char *name = identifier_from(self->ctx, wanted, false);
    bool is_short = strchr("ijkxy", name[0]) && strspn(name + 1, "0123456789") == strlen(name + 1);
    if (is_short || strstr(" fields shape tensor values ", format(self->ctx, " %s ", name)))
        name = format(self->ctx, "%s_size", name);
    map_put_pointer(self->ctx, &self->names, size, claim_name(self, name));
}

static void name_symbols(emitter *self) {
    map used = {0};
    if (self->owner->seed)
        map_put(self->ctx, &used, "seed", self->owner->seed);
    EACH (each, self->owner->symbols) {
        symbol *size = *each;
        bool is_live = size->kind == SYMBOL_DATA && size->live_in == self->owner->liveness;
        if (size->kind == SYMBOL_DERIVED || size->kind == SYMBOL_THREADS)
            name_variable(self, size, size->name ? size->name : "size");
        if (size->kind != SYMBOL_INPUT && !is_live && !size->capacity)
            continue;
        bool is_unnamed = !size->name || (size->has_made_up_name && !size->is_result);
        const char *wanted = !is_unnamed ? size->name : size->capacity ? "inner_size" : "size";
        name_variable(self, size, wanted);
        if (size->kind == SYMBOL_INPUT || size->is_result || size->capacity)
            add_field(self, &used, size, wanted);
        self->writes_dims |= size->is_result || size->capacity;
        if (size->capacity) {
            wanted = format(self->ctx, "max_%s", field_of(self, size));
            name_variable(self, size->capacity, wanted);
            add_field(self, &used, size->capacity, wanted);
        }
    }
    if (self->owner->seed) { /* last, so that the sizes before it are laid out as an array */
        symbol seed = {.kind = SYMBOL_SEED, .high = INT64_MAX};
        add_field(self, &(map){0}, duplicate(self->ctx, &seed, sizeof seed), "seed");
        self->writes_dims = true;
    }
}

static void reserve_own_names(emitter *self) {
    // clang-format off
    static const char *const endings[] = {
        "run", "run_v", "run_stateless", "dims", "workspace", "workspace_bytes", "workspace_bytes_v",
        "count_v", "shape_v", "describe", "description", "tensor_info", "dim_info", "status_string",
        "weights", "weights_start", "accepts", "check", "make_room", "state", "memory", "reset", "self_test",
        "self_test_workspace", "release", "run_state_v", "state_layout"};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *name = format(self->ctx, "%s_%s", self->prefix, endings[i]);
        map_put(self->ctx, &self->taken, name, name);
    }
}

static bool see_kernel(visitor *self, occ_expr *x) {
    if (x->kind == EXPR_APPLY)
        prelude_use(self->state, x->kernel->sources, x->kernel->function);
    return true;
}

/* The first is NAME_class_labels, and any other has a number. */
static void name_labels(emitter *self, const port *rows) {
    const char *name = format(self->ctx, "%s_class_labels", self->prefix);
    name = map_get(&self->taken, name) ? numbered_name(self, name) : name;
    map_put(self->ctx, &self->taken, name, name);
    map_put_pointer(self->ctx, &self->names, &rows->labels, name);
}

const char *labels_declaration(const emitter *self, const port *rows) {
    return format(self->ctx, "const %s %s[%lld]",
                  rows->labels->type == OCC_STRING ? "char *const" : "int64_t",
                  name_of(self, &rows->labels), (long long)fixed_count(rows->labels));
}

static void label_ports(emitter *self) {
    map used = {0};
    for (size_t i = 0; i < port_count(self->owner); i++) {
        const port *each = port_at(self->owner, i);
        const char *stem = identifier_from(self->ctx, each->name, false), *label = stem;
        int *count = map_get(&used, stem);
        while (map_get(&used, label) || is_variable_name(label)) {
            if (!count)
                map_put(self->ctx, &used, stem, count = NEW(self->ctx, int));
            label = format(self->ctx, "%s%s%d", stem, stem[strlen(stem) - 1] == '_' ? "" : "_",
                           ++*count);
        }
        map_put(self->ctx, &used, label, NEW(self->ctx, int));
        map_put_pointer(self->ctx, &self->labels, each, label);
    }
    map_free(self->ctx, &used);
}

void name_interface(emitter *self) {
    /* Kernels keep their names, so they come first. */
    EACH (each, self->layout->steps) {
        if ((*each)->kernel)
            prelude_use(self->helpers, (*each)->kernel->sources, (*each)->kernel->function);
        visit_step(&(visitor){see_kernel, self->helpers, 0}, *each);
    }
    reserve_own_names(self);
    label_ports(self);
    for (size_t i = 0; i < port_count(self->owner); i++) {
        const port *each = port_at(self->owner, i);
        map_put_pointer(self->ctx, &self->names, each, claim_name(self, each->name));
        if (each->labels)
            name_labels(self, each);
    }
    name_symbols(self);
    find_states(self);
}

const char *port_type(const emitter *self, size_t position) {
    occ_type type = port_at(self->owner, position)->value->type;
    bool is_input = position < self->owner->inputs.count;
    if (port_at(self->owner, position)->role == ROLE_STATE)
        return format(self->ctx, "%s_state *", self->prefix);
    if (type == OCC_STRING)
        return is_input ? "const char *const *" : "const char **";
    type = type == OCC_COMPLEX64 ? OCC_FLOAT : type == OCC_COMPLEX128 ? OCC_DOUBLE : type;
    return format(self->ctx, "%s%s *", is_input ? "const " : "", facts_of(type)->stored);
}

const char *port_summary(const emitter *self, size_t position) {
    const port *each = port_at(self->owner, position);
    return format(self->ctx, "%s%s", occ_type_name(each->type),
                  show_shape(self->owner, each->shape));
}

const char *run_name(const emitter *self) {
    return format(self->ctx, "%s_run%s", self->prefix, self->states.count ? "_stateless" : "");
}

const char *leading_parameters(const emitter *self) {
    text out = {.ctx = self->ctx};
    text_add(&out, "void *workspace");
    if (self->weights == WEIGHTS_EXTERNAL)
        text_printf(&out, ", const void *%s_weights", self->prefix);
    if (self->fields.count > 0)
        text_printf(&out, ", %s%s_dims *dims", self->writes_dims ? "" : "const ", self->prefix);
    return text_finish(&out);
}

const char *leading_arguments(const emitter *self) {
    return format(
        self->ctx, "workspace%s%s",
        self->weights == WEIGHTS_EXTERNAL ? format(self->ctx, ", %s_weights", self->prefix) : "",
        self->fields.count ? ", dims" : "");
}

const char *run_signature(const emitter *self) {
    return signature_named(self, run_name(self));
}

const char *signature_named(const emitter *self, const char *name) {
    text out = {.ctx = self->ctx};
    text_printf(&out, "int %s(%s", name, leading_parameters(self));
    for (size_t i = 0; i < port_count(self->owner); i++)
        text_printf(&out, ", %s%s", port_type(self, i), name_of(self, port_at(self->owner, i)));
    text_add(&out, ")");
    return text_finish(&out);
}
