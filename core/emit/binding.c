/* What lets a program open a shared library with no header, as python/onnxcc/_library.py does. The
 * one symbol without the prefix, onnxcc_library, is JSON with the prefix and all that NAME_describe
 * lacks. A state is only a block of bytes to such a program, with a few sizes at known offsets. */
#include <string.h>

#include "base/json.h"
#include "emit/emitter.h"
#include "front/import/import.h"

enum { BINDING_FORMAT = 1 };

/* It looks inside an optional too. */
static const char *declared_label(const emitter *file, const port *each, int axis) {
    const source_tensor *tensor = map_get(&file->owner->graph->tensors, each->name);
    EACH (name, file->owner->options->channels_last)
        if (!strcmp(*name, each->name))
            return NULL;
    declaration content = {.tensor = tensor && tensor->declared ? tensor->declared->tensor : NULL};
    return declared_dim(&content, each->shape.rank, axis).label;
}

static bool is_callers_dimension(const emitter *file, const char *name) {
    EACH (size, file->owner->symbols)
        if ((*size)->kind == SYMBOL_INPUT && !strcmp((*size)->name, name))
            return true;
    return false;
}

/* Whether the dimension is named after an input's axis, for want of a name in the model. */
static bool is_blank(const emitter *file, const symbol *size) {
    const char *end = strrchr(size->name, '_');
    if (!end || !end[1] || end[1 + strspn(end + 1, "0123456789")])
        return false;
    const char *owner = duplicate(file->ctx, size->name, (size_t)(end - size->name));
    const source_tensor *tensor = map_get(&file->owner->graph->tensors, owner);
    const tensor_declaration *type = tensor && tensor->declared ? tensor->declared->tensor : NULL;
    for (size_t axis = 0; type && type->has_shape && axis < type->rank; axis++)
        if (type->axes[axis].label && !strcmp(type->axes[axis].label, size->name))
            return false;
    return type != NULL;
}

/* A number, a name or null, as ONNX Runtime shows an axis. */
static json_t *axis_json(const emitter *file, size_t position, int axis) {
    const port *each = port_at(file->owner, position);
    const occ_expr *size = each->shape.at[axis];
    const char *label = declared_label(file, each, axis);
    bool is_input = position < file->owner->inputs.count;
    /* A dimension that the model's rules fix keeps its name, unlike one that an option fixes. */
    if (size->kind == EXPR_CONSTANT && !(is_input && label && is_callers_dimension(file, label)))
        return json_integer(size->low);
    bool is_named = size->kind == EXPR_SYMBOL && size->symbol->kind == SYMBOL_INPUT &&
                    !is_blank(file, size->symbol);
    const char *name = is_named && (is_input || !label) ? size->symbol->name : label;
    return name ? json_text(file->ctx, name) : json_null();
}

static void add_tensors(const emitter *file, json_t *array) {
    context *ctx = file->ctx;
    for (size_t i = 0; i < port_count(file->owner); i++) {
        json_t *row = json_push(ctx, array, json_object());
        json_put(ctx, row, "is_in_state", json_boolean(state_argument(file, i)));
        json_t *shape = json_put(ctx, row, "shape", json_array());
        for (int axis = 0; axis < port_at(file->owner, i)->shape.rank; axis++)
            json_push(ctx, shape, axis_json(file, i, axis));
    }
}

/* NAME_state_layout has the state's bytes, and then the offset of each size that `sizes` names. */
static void define_state_binding(const emitter *file, json_t *sizes, text *out) {
    print_run_v(file, true, out);
    text_printf(out, "\nconst size_t %1$s_state_layout[] = {sizeof(%1$s_state)", file->prefix);
    EACH (length, file->lengths) {
        json_push(file->ctx, sizes, json_text(file->ctx, (*length)->name));
        text_printf(out, ", offsetof(%s_state, %s)", file->prefix, field_of(file, *length));
    }
    text_add(out, "};\n");
}

void define_binding(emitter *file, text *out) {
    context *ctx = file->ctx;
    if (!file->owner->options->library_path)
        return;
    json_t *root =
        json_root(ctx, json_pack("{si ss}", "format", BINDING_FORMAT, "prefix", file->prefix));
    if (file->weights == WEIGHTS_EXTERNAL)
        json_put(ctx, root, "weights_file", json_text(ctx, blob_file_name(file)));
    add_tensors(file, json_put(ctx, root, "tensors", json_array()));
    text_add(out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
    if (has_state(file))
        define_state_binding(file, json_put(ctx, root, "state_sizes", json_array()), out);
    text_printf(out, "\nconst char *onnxcc_library = %s;\n#ifdef __cplusplus\n}\n#endif\n",
                string_literal(ctx, json_print(ctx, root)));
}
