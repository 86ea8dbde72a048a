/* What bindings use: the model's description as data, and its functions over plain arrays. */
#include <string.h>

#include "emit/printer.h"

const status_facts statuses[STATUS_COUNT] = {
    [OCC_OK] = {"OK", "success"},
    [OCC_BAD_DIMS] = {"BAD_DIMS", "the dimensions are out of range or disagree"},
    [OCC_BAD_INDEX] = {"BAD_INDEX", "an index in the data is out of range"},
    [OCC_BAD_CAPACITY] = {"BAD_CAPACITY", "a size that depends on the data passed its capacity"},
    [OCC_BAD_WEIGHTS] = {"BAD_WEIGHTS", "the weights are not this model's"},
    [OCC_BAD_VALUE] = {"BAD_VALUE", "a value in the data breaks an operator's rules"},
    [OCC_BAD_BRANCH] = {"BAD_BRANCH", "the branch taken cannot work with these shapes"},
    [OCC_BAD_DEVICE] = {"BAD_DEVICE", "an accelerator or its library failed"},
};

static void print_status_strings(const emitter *file, text *out) {
    text_printf(out, "\nconst char *%s_status_string(int status) {\n    switch (status) {\n",
                file->prefix);
    for (int i = 0; i < STATUS_COUNT; i++)
        text_printf(out, "    case %s_%s: return \"%s\";\n", file->macro_prefix, statuses[i].name,
                    statuses[i].meaning);
    text_add(out, "    default: return \"unknown status\";\n    }\n}\n");
}

static void print_tensor_table(const emitter *file, text *out) {
    text rows = {.ctx = file->ctx};
    text_add(out, "    static const ptrdiff_t shapes[] = {\n");
    for (size_t i = 0, start = 0; i < port_count(file->owner); i++) {
        const port *each = port_at(file->owner, i);
        for (int axis = 0; axis < each->shape.rank; axis++) {
            const occ_expr *size = each->shape.at[axis];
            text_add(out, axis ? " " : "        ");
            if (size->kind == EXPR_CONSTANT ||
                (size->kind == EXPR_SYMBOL && field_position(file, size->symbol) >= 0))
                text_printf(out, "%lld,",
                            size->kind == EXPR_CONSTANT ? (long long)size->low
                                                        : -1 - field_position(file, size->symbol));
            else
                text_add(out, "PTRDIFF_MIN,");
        }
        text_add(out, each->shape.rank ? "\n" : "");
        text_printf(&rows, "        {%s, %d, %d, shapes + %zu, %d, ",
                    string_literal(file->ctx, each->name), each->type, each->shape.rank, start,
                    each->role);
        if (each->labels)
            text_printf(&rows, "%d, %lld, %s, ", each->labels->type,
                        (long long)fixed_count(each->labels), name_of(file, &each->labels));
        else
            text_add(&rows, "0, 0, NULL, ");
        text_printf(&rows, "%s, %d},\n",
                    literal(file->ctx, OCC_FLOAT, (scalar){.real = each->coding.scale}),
                    each->coding.zero_point);
        start += (size_t)each->shape.rank;
    }
    text_printf(out,
                "        0};\n    static const %s_tensor_info tensors[] = {\n%s        {NULL, 0, "
                "0, shapes, 0, 0, 0, NULL, 0, 0}};\n",
                file->prefix, text_string(&rows));
}

static void print_describe(const emitter *file, text *out) {
    text_printf(out, "\nconst %1$s_description *%1$s_describe(void) {\n", file->prefix);
    print_tensor_table(file, out);
    if (file->fields.count > 0)
        text_printf(out, "    static const %s_dim_info dims[] = {\n", file->prefix);
    EACH (each, file->fields) {
        const symbol *size = *each;
        bool is_capacity = size->kind == SYMBOL_CAPACITY;
        const char *open_end = size->kind == SYMBOL_SEED ? "SIZE_MAX" : "OCC_LARGEST_SIZE";
        text_printf(
            out, "        {\"%s\", %d, %lld, %s, %lld, %d},\n", field_of(file, size), size->kind,
            is_capacity ? 0 : (long long)size->low,
            size->high < LARGEST_DIM ? format(file->ctx, "%lld", (long long)size->high) : open_end,
            is_capacity ? (long long)size->likely : 0, field_position(file, size->capacity));
    }
    text_printf(out,
                "%s    static const %s_description description = {\n        \"%s\", \"%s\", %zu, "
                "%zu, tensors, %zu, %s, %zu};\n    return &description;\n}\n",
                file->fields.count ? "    };\n" : "", file->prefix, file->prefix, file->checksum,
                file->owner->inputs.count, file->owner->outputs.count, file->fields.count,
                file->fields.count ? "dims" : "NULL",
                file->weights == WEIGHTS_EXTERNAL ? file->blob_bytes : 0);
}

/* The fields of NAME_dims that come before any seed. */
static size_t size_count(const emitter *file) {
    return file->fields.count - (file->owner->seed != NULL);
}

/* Starts a function whose `values` are the fields of NAME_dims. */
static void open_function(const emitter *file, text *out, const char *result, const char *name,
                          const char *parameters) {
    text_printf(out, "\n%s %s_%s(%s) {\n", result, file->prefix, name, parameters);
    if (file->fields.count == 0) {
        text_add(out, "    (void)values;\n");
        return;
    }
    text_printf(out, "    %s_dims fields, *const dims = &fields;\n", file->prefix);
    if (size_count(file) > 0)
        text_printf(out, "    memcpy(dims, values, %zu * sizeof *values);\n", size_count(file));
    if (file->owner->seed)
        text_printf(out, "    dims->seed = values[%zu];\n", size_count(file));
}

static void print_counts(const emitter *file, text *out) {
    open_function(file, out, "size_t", "workspace_bytes_v", "const size_t *values");
    if (file->fields.count > 0)
        text_printf(out, "    return %s_workspace_bytes(dims);\n}\n", file->prefix);
    else
        text_printf(out, "    return %s_WORKSPACE_BYTES;\n}\n", file->macro_prefix);
    open_function(file, out, "size_t", "count_v", "const size_t *values, int tensor");
    text_add(out, "    switch (tensor) {\n");
    size_t count = port_count(file->owner);
    for (size_t i = 0; i < count; i++) {
        const char *name = label_of(file, port_at(file->owner, i));
        if (i + 1 < count && file->layout->port_counts[i + 1] == file->layout->port_counts[i])
            text_printf(out, "    case %zu:\n", i);
        else if (file->fields.count > 0)
            text_printf(out, "    case %zu: return %s_%s_count(dims);\n", i, file->prefix, name);
        else
            text_printf(out, "    case %zu: return %s_%s_COUNT;\n", i, file->macro_prefix,
                        upper_case(file->ctx, name));
    }
    text_add(out, "    default: return 0;\n    }\n}\n");
}

static bool have_one_shape(const port *a, const port *b) {
    return a->shape.rank == b->shape.rank &&
           !memcmp(a->shape.at, b->shape.at, (size_t)a->shape.rank * sizeof(occ_expr *));
}

static void print_shapes(emitter *file, text *out) {
    printer self = new_printer(file);
    line(&self, "(void)shape%s;", file->fields.count ? ", (void)dims" : "");
    line(&self, "switch (tensor) {");
    for (size_t i = 0, count = port_count(file->owner); i < count; i++) {
        occ_shape shape = port_at(file->owner, i)->shape;
        if (i + 1 < count && have_one_shape(port_at(file->owner, i), port_at(file->owner, i + 1))) {
            line(&self, "case %zu:", i);
            continue;
        }
        open_block(&self);
        for (int axis = 0; axis < shape.rank; axis++)
            count_uses(&self, shape.at[axis]);
        for (int axis = 0; axis < shape.rank; axis++)
            line(&self, "shape[%d] = %s%s;", axis,
                 shape.at[axis]->kind == EXPR_CONSTANT ? "" : "(size_t)",
                 operand(file->ctx, scalar_code(&self, shape.at[axis]), BINDS_UNARY));
        line(&self, "break;");
        close_block_under(&self, format(file->ctx, "case %zu:", i));
    }
    line(&self, "default: break;");
    line(&self, "}");
    read_dims(&self);
    open_function(file, out, "void", "shape_v", "const size_t *values, int tensor, size_t *shape");
    text_printf(out, "%s}\n", close_block(&self));
}

void print_run_v(const emitter *file, bool takes_state, text *out) {
    open_function(file, out, "int", takes_state ? "run_state_v" : "run_v",
                  format(file->ctx,
                         "void *workspace, const void *weights, size_t *values, %svoid *const "
                         "tensors[]",
                         takes_state ? "void *state, " : ""));
    text call = {.ctx = file->ctx};
    text_printf(&call, "const int status = %s(workspace%s%s",
                takes_state ? format(file->ctx, "%s_run", file->prefix) : run_name(file),
                file->weights == WEIGHTS_EXTERNAL ? ", weights" : "",
                file->fields.count ? ", dims" : "");
    if (takes_state)
        text_printf(&call, ", (%s_state *)state", file->prefix);
    for (size_t i = 0; i < port_count(file->owner); i++)
        if (!takes_state || !state_argument(file, i))
            text_printf(&call, ", (%s)tensors[%zu]", port_type(file, i), i);
    text_add(&call, ");");
    text_printf(out, "    (void)weights, (void)tensors;\n%s",
                wrap_line(file->ctx, text_string(&call), 4));
    if (file->writes_dims && size_count(file) > 0)
        text_printf(out, "    memcpy(values, dims, %zu * sizeof *values);\n", size_count(file));
    if (file->owner->seed)
        text_printf(out, "    values[%zu] = (size_t)dims->seed;\n", size_count(file));
    text_add(out, "    return status;\n}\n");
}

static void print_labels(const emitter *file, const port *rows, text *out) {
    text list = {.ctx = file->ctx};
    for (int64_t i = 0; i < fixed_count(rows->labels); i++)
        text_printf(&list, "    %s,\n",
                    literal(file->ctx, rows->labels->type,
                            scalar_load(rows->labels->type, rows->labels->data, (size_t)i)));
    text_printf(out, "\n%s = {\n%s};\n", labels_declaration(file, rows), text_string(&list));
}

void print_description(emitter *file, text *out) {
    EACH (output, file->owner->outputs)
        if (output->labels)
            print_labels(file, output, out);
    print_status_strings(file, out);
    print_describe(file, out);
    print_counts(file, out);
    print_shapes(file, out);
    print_run_v(file, false, out);
}
