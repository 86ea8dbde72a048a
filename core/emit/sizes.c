/* The functions that check the caller's dimensions, and say how much room they need. */
#include <math.h>

#include "emit/printer.h"

void read_dims(printer *self) {
    const char *lines = close_block(self);
    open_block(self);
    EACH (each, self->symbols) {
        const symbol *size = *each;
        const char *name = name_of(self->file, size), *field = field_of(self->file, size);
        if (size->kind == SYMBOL_THREADS)
            line(self, "const ptrdiff_t %s = occ_thread_count(%lld);", name, (long long)size->high);
        else if (is_length_in_state(size) && self->has_state)
            line(self, "const ptrdiff_t %s = (ptrdiff_t)%s->%s;", name, state_name(self->file),
                 field);
        else if (is_length_in_state(size))
            line(self, "const ptrdiff_t %s = %lld; /* at most */", name, (long long)size->high);
        else if (size->kind == SYMBOL_CAPACITY || is_fixed_by_model(size))
            line(self, "const ptrdiff_t %s = dims->%s ? (ptrdiff_t)dims->%s : %lld;", name, field,
                 field, (long long)(size->implied ? size->implied->low : size->likely));
        else if (size->kind == SYMBOL_INPUT || !self->is_run)
            line(self, "const ptrdiff_t %s = (ptrdiff_t)dims->%s;", name, field);
        else
            line(self, "ptrdiff_t %s = 0;", name);
    }
    text_add(&self->current->lines, lines);
}

static void print_ranges(printer *self) {
    EACH (each, self->file->fields) {
        const symbol *size = *each;
        const char *field = field_of(self->file, size);
        if (size->kind == SYMBOL_DATA || size->kind == SYMBOL_SEED)
            continue;
        const char *most = size->high < LARGEST_DIM
                               ? format(self->ctx, "%lld", (long long)size->high)
                               : "OCC_LARGEST_SIZE";
        if (size->kind == SYMBOL_INPUT && size->low > 0 && !is_fixed_by_model(size))
            line(self, "if (dims->%s < %lld || dims->%s > %s)", field, (long long)size->low, field,
                 most);
        else
            line(self, "if (dims->%s > %s)", field, most);
        line(self, "    return false;");
    }
}

static void print_accepts(emitter *file, text *out) {
    printer ranges = new_printer(file), self = new_printer(file);
    print_ranges(&ranges);
    file->owner->trusted_facts = NO_FACTS; /* they are what this function establishes */
    EACH (condition, file->owner->conditions)
        if (!depends_on_state(*condition))
            count_uses(&self, *condition);
    EACH (index, file->layout->rough_indices)
        count_uses(&self, *index);
    if (file->layout->rough_bytes)
        count_uses(&self, file->layout->rough_bytes);
    EACH (index, file->layout->rough_indices) {
        line(&self, "if (!occ_index_fits(%s))", scalar_text(&self, *index));
        line(&self, "    return false;");
    }
    if (file->layout->rough_bytes) {
        line(&self, "if (!occ_fits(%s))", scalar_text(&self, file->layout->rough_bytes));
        line(&self, "    return false;");
    }
    EACH (condition, file->owner->conditions) {
        if (depends_on_state(*condition))
            continue;
        line(&self, "if (%s)", scalar_text(&self, occ_not(*condition)));
        line(&self, "    return false;");
    }
    file->owner->trusted_facts = FACTS_OF_RUN;
    read_dims(&self);
    const char *checks = close_block(&ranges);
    text_printf(out, "\nOCC_STEP bool %s_accepts(const %s_dims *dims) {\n%s%s    return true;\n}\n",
                file->prefix, file->prefix, *checks ? checks : "    (void)dims;\n",
                close_block(&self));
}

static void print_size_function(emitter *file, text *out, const char *name, occ_expr *size) {
    printer self = new_printer(file);
    count_uses(&self, size);
    line(&self, "return (size_t)%s;", operand(file->ctx, scalar_code(&self, size), BINDS_UNARY));
    read_dims(&self);
    text_printf(out,
                "\nsize_t %1$s_%2$s(const %1$s_dims *dims) {\n    if (!%1$s_accepts(dims))\n       "
                " return 0;\n%3$s}\n",
                file->prefix, name, close_block(&self));
}

bool has_capacities(const emitter *file) {
    EACH (size, file->fields)
        if ((*size)->kind == SYMBOL_CAPACITY)
            return true;
    return false;
}

/* In a loop, a size is only what was needed so far, so there the capacity doubles. */
static void print_making_room(const emitter *file, text *out) {
    if (!has_capacities(file))
        return;
    text_printf(out, "\nbool %1$s_make_room(%1$s_dims *dims) {\n    bool has_grown = false;\n",
                file->prefix);
    EACH (size, file->fields)
        if ((*size)->capacity)
            text_printf(out, "    has_grown |= occ_raise_capacity(&dims->%s, dims->%s, %d);\n",
                        field_of(file, (*size)->capacity), field_of(file, *size),
                        is_set_in_loop(*size) ? 2 : 1);
    text_add(out, "    return has_grown;\n}\n");
}

/* Where ptrdiff_t is too narrow for the model, building stops. */
static void print_width_check(const emitter *file, text *out) {
    double largest = file->layout->largest_index;
    if (largest > INT16_MAX)
        text_printf(
            out,
            "\n#if PTRDIFF_MAX < %1$.0f\n#error \"this model has indices up to %1$.0f, which "
            "do not fit this CPU's ptrdiff_t\"\n#endif\n",
            fmin(largest, 0x1p62));
}

void print_size_functions(emitter *file, text *out) {
    print_width_check(file, out);
    if (file->fields.count > 0)
        print_accepts(file, out);
    print_state_check(file, out);
    if (file->fields.count == 0)
        return;
    print_making_room(file, out);
    print_size_function(file, out, "workspace_bytes", file->layout->workspace_bytes);
    for (size_t i = 0; i < port_count(file->owner); i++) {
        const char *name = format(file->ctx, "%s_count", label_of(file, port_at(file->owner, i)));
        print_size_function(file, out, name, file->layout->port_counts[i]);
    }
}
