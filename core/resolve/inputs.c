/* The model's inputs, with the dimensions and values that the options fix. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <onnxcc/stream.h>

#include "base/nearest.h"
#include "resolve/resolver.h"

typedef struct {
    program *owner;
    occ_node *node;
    map sizes; /* by the name of a dimension */
    LIST(const char *) names;
} interface;

static const tensor_declaration *input_type(const interface *self, const source_tensor *input) {
    const tensor_declaration *type = input->declared ? input->declared->tensor : NULL;
    const char *name = printable(self->owner->ctx, input->name);
    if (!type && input->declared)
        fail(self->owner->ctx,
             "the input '%s' must be a tensor, a sequence of tensors, an optional of either, or a "
             "map of numbers or strings",
             name);
    if (!type || !is_tensor_type(type->type))
        fail(self->owner->ctx, "the input '%s' declares no valid element type", name);
    if (type->has_shape && type->rank > OCC_MAX_RANK)
        fail(self->owner->ctx, "the input '%s' passes the limit of %d axes", name, OCC_MAX_RANK);
    return type;
}

static const source_tensor *input_named(const interface *self, const occ_graph *graph,
                                        const char *option, const char *name) {
    context *ctx = self->owner->ctx;
    text names = {.ctx = ctx};
    EACH (input, graph->inputs) {
        if (!strcmp((*input)->name, name) && !declared_tensor((*input)->declared))
            fail(ctx, "%s is for tensors, and '%s' is not one", option, printable(ctx, name));
        if (!strcmp((*input)->name, name))
            return *input;
        text_printf(&names, "%s'%s'", names.length ? ", " : "", printable(ctx, (*input)->name));
    }
    fail(ctx, "%s names '%s', but the model's inputs are: %s", option, printable(ctx, name),
         names.length ? text_string(&names) : "none");
}

static const shape_option *shape_given(const interface *self, const source_tensor *input) {
    EACH (option, self->owner->options->input_shapes)
        if (!strcmp(option->input, input->name))
            return option;
    return NULL;
}

static const char *dim_name(const interface *self, const source_tensor *input, int rank, int axis) {
    const shape_option *given = shape_given(self, input);
    const char *label = declared_dim(input->declared, rank, axis).label;
    if (given && given->names[axis])
        label = is_blank_label(given->names[axis]) ? NULL : given->names[axis];
    return label ? label : format(self->owner->ctx, "%s_%d", input->name, axis);
}

static const dim_option *option_for(const interface *self, const char *name) {
    const dim_option *found = NULL;
    EACH (option, self->owner->options->dims)
        found = strcmp(option->name, name) ? found : option;
    return found;
}

/* A name that --input-shape fixes is fixed in the other inputs too. */
static void fix_shape(interface *self, const source_tensor *input, const shape_option *option) {
    context *ctx = self->owner->ctx;
    const tensor_declaration *declared = input_type(self, input);
    const char *name = printable(ctx, input->name);
    if (declared->has_shape && declared->rank != (size_t)option->rank)
        fail(ctx, "--input-shape gives '%s' rank %d, but the model declares rank %zu", name,
             option->rank, declared->rank);
    for (int axis = 0; axis < option->rank; axis++) {
        long long size = option->dims[axis],
                  fixed = declared_dim(input->declared, option->rank, axis).size;
        const char *label = option->names[axis];
        if (fixed >= 0 && (label || fixed != size))
            fail(ctx, "--input-shape makes axis %d of '%s' %s, but the model fixes it at %lld",
                 axis, name,
                 label ? format(ctx, "'%s'", printable(ctx, label)) : format(ctx, "%lld", size),
                 fixed);
        if (fixed >= 0 || label)
            continue;
        const char *dim = dim_name(self, input, option->rank, axis);
        const dim_option *range = option_for(self, dim);
        const occ_expr *earlier = map_get(&self->sizes, dim);
        if (range && (size < range->low || size > range->high))
            fail(ctx, "--input-shape makes '%s' %lld, which --dim does not allow",
                 printable(ctx, dim), size);
        if (!earlier) {
            map_put(ctx, &self->sizes, dim, occ_size(self->node, size));
            PUSH(ctx, self->names, dim);
        }
    }
}

static occ_expr *named_size(interface *self, const char *name) {
    occ_expr *size = map_get(&self->sizes, name);
    if (size)
        return size;
    const dim_option *option = option_for(self, name);
    dim_option range = option ? *option : (dim_option){name, 0, LARGEST_DIM};
    if (!option && self->owner->options->entry) {
        range.low = range.high = 1;
        warn(self->owner->ctx, "the dimension '%1$s' is taken to be 1; define it with -d %1$s:SIZE",
             printable(self->owner->ctx, name));
    }
    size = range.low == range.high
               ? occ_size(self->node, range.low)
               : new_symbol(self->owner, SYMBOL_INPUT, name, range.low, range.high)->expr;
    map_put(self->owner->ctx, &self->sizes, name, size);
    PUSH(self->owner->ctx, self->names, name);
    return size;
}

static occ_shape input_shape(interface *self, const source_tensor *input) {
    const tensor_declaration *declared = input_type(self, input);
    const shape_option *given = shape_given(self, input);
    if (!given && !declared->has_shape)
        fail(self->owner->ctx,
             "the input '%1$s' declares no shape\nhint: give it one with --input-shape "
             "%1$s=1x3x224x224",
             printable(self->owner->ctx, input->name));
    occ_shape shape = {.rank = given ? given->rank : (int)declared->rank};
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t fixed = given ? given->dims[axis] : declared->axes[axis].size;
        shape.at[axis] = fixed >= 0 ? occ_size(self->node, fixed)
                                    : named_size(self, dim_name(self, input, shape.rank, axis));
    }
    return shape;
}

static occ_expr *parse_element(const interface *self, const const_option *option, occ_type type,
                               const char *word) {
    char *end = (char *)word;
    occ_expr *element = NULL;
    errno = 0;
    if (type == OCC_STRING)
        return occ_string(self->node, word);
    if (type == OCC_BOOL && (!strcmp(word, "true") || !strcmp(word, "false")))
        return occ_integer(self->node, type, *word == 't');
    if (occ_is_float(type)) {
        element = occ_real(self->node, type, strtod(word, &end));
    } else if (type == OCC_UINT64 && !strchr(word, '-')) {
        element = occ_integer(self->node, type, (int64_t)strtoull(word, &end, 10));
    } else if (type != OCC_UINT64 && facts_of(type)->kind != KIND_OTHER) {
        long long number = strtoll(word, &end, 10);
        element = number >= least_of(type) && number <= greatest_of(type)
                      ? occ_integer(self->node, type, number)
                      : NULL;
    }
    if (!element || end == word || *end || (errno && !occ_is_float(type)))
        fail(self->owner->ctx, "--const %s: '%s' is not a value of type %s",
             printable(self->owner->ctx, option->input), printable(self->owner->ctx, word),
             occ_type_name(type));
    return element;
}

static occ_value *constant_input(const interface *self, const const_option *option, port input) {
    context *ctx = self->owner->ctx;
    expr_list elements = {0};
    for (const char *next = option->values;; next++) {
        size_t length = strcspn(next, ",");
        PUSH(ctx, elements, parse_element(self, option, input.type, duplicate(ctx, next, length)));
        if (!*(next += length))
            break;
    }
    if (elements.count == 1)
        return occ_fill(self->node, input.shape, elements.at[0]);
    if (!occ_is(occ_product(self->node, input.shape), (int64_t)elements.count))
        fail(ctx, "--const gives '%s' %zu values, but its shape is %s", printable(ctx, input.name),
             elements.count, show_shape(self->owner, input.shape));
    return occ_reshaped(self->node,
                        occ_vector(self->node, input.type, (int)elements.count, elements.at),
                        input.shape);
}

static occ_value *add_port(const interface *self, port input) {
    program *owner = self->owner;
    occ_shape known = shape_under_facts(input.shape);
    /* An axis that only equals others keeps its name, by which the caller gives its size. */
    for (int axis = 0; axis < known.rank; axis++)
        if (known.at[axis]->kind == EXPR_CONSTANT)
            input.shape.at[axis] = known.at[axis];
    occ_value *x = input.value = new_value(owner, input.type, known);
    if (is_packed(input.type))
        input.value = new_value(owner, OCC_UINT8, OCC_AXES(packed_size(input.type, occ_count(x))));
    input.value->storage = STORED_IN_INPUT;
    input.value->port = (int)owner->inputs.count;
    input.real = is_packed(input.type) ? unpacked(self->node, input.value, input.type, known) : x;
    PUSH(owner->ctx, owner->inputs, input);
    return input.real;
}

static occ_value *add_part(const interface *self, const source_tensor *whole, port_role role,
                           occ_type type, occ_shape shape) {
    return add_port(self, (port){.name = part_name(self->owner->ctx, whole->name, role),
                                 .type = type,
                                 .shape = shape,
                                 .role = role});
}

static occ_expr *size_of_part(interface *self, const source_tensor *whole, const char *what) {
    return named_size(self, format(self->owner->ctx, "%s_%s", whole->name, what));
}

static occ_value *resolve_content(interface *self, const source_tensor *tensor, declaration form) {
    const tensor_declaration *declared = input_type(self, tensor);
    occ_type type = (occ_type)declared->type;
    if (form.key_type) {
        occ_shape shape = OCC_AXES(size_of_part(self, tensor, "length"));
        compound parts = {.form = OCC_MAP,
                          .keys = add_part(self, tensor, ROLE_KEYS, form.key_type, shape)};
        parts.values = add_part(self, tensor, ROLE_VALUES, type, shape);
        return new_compound(self->owner, type, parts);
    }
    if (form.is_sequence) {
        occ_value *elements = add_part(self, tensor, ROLE_ELEMENTS, type,
                                       OCC_AXES(size_of_part(self, tensor, "total")));
        occ_shape rows =
            OCC_AXES(size_of_part(self, tensor, "length"), occ_size(self->node, ITEM_COLUMNS));
        return packed_sequence(self->owner, elements,
                               add_part(self, tensor, ROLE_TABLE, OCC_INT64, rows),
                               declared_outline(self->owner, declared));
    }
    port input = {.name = tensor->name, .type = type, .shape = input_shape(self, tensor)};
    EACH (option, self->owner->options->constants)
        if (!strcmp(option->input, tensor->name))
            return constant_input(self, option, input);
    return add_port(self, input);
}

static occ_value *resolve_input(interface *self, const source_tensor *tensor) {
    program *owner = self->owner;
    self->node = owner->current_node = stand_in_node(
        owner, format(owner->ctx, "the input '%s'", printable(owner->ctx, tensor->name)));
    declaration form = tensor->declared ? *tensor->declared : (declaration){0};
    if (!form.is_optional)
        return resolve_content(self, tensor, form);
    compound parts = {.form = OCC_OPTIONAL,
                      .is_present = occ_element(
                          add_part(self, tensor, ROLE_PRESENCE, OCC_BOOL, (occ_shape){0}), 0)};
    parts.content = resolve_content(self, tensor, form);
    return new_compound(owner, parts.content->type, parts);
}

static void check_dim_options(const interface *self) {
    context *ctx = self->owner->ctx;
    EACH (option, self->owner->options->dims) {
        if (map_get(&self->sizes, option->name))
            continue;
        text names = {.ctx = ctx};
        nearest match = {.typed = option->name};
        EACH (name, self->names) {
            text_printf(&names, "%s'%s'", names.length ? ", " : "", printable(ctx, *name));
            consider_name(&match, *name);
        }
        const char *complaint = format(
            ctx, "names '%s', but the model's inputs have %s%s%s", printable(ctx, option->name),
            names.length ? "only these dimensions: " : "no dimension that is not fixed",
            text_string(&names), suggestion(ctx, match.best));
        if (!self->owner->options->entry) /* onnx2c lets one pass */
            fail(ctx, "--dim %s", complaint);
        warn(ctx, "-d %s", complaint);
    }
}

/* The signal is far longer than any window, and can still be upsampled within the largest size. */
static void declare_signal(interface *self) {
    enum { SHORTEST = 1 << 20 };
    program *owner = self->owner;
    const char *name = owner->options->stream.name;
    if (option_for(self, name))
        fail(owner->ctx, "--dim and --stream both name '%s'\nhint: leave that --dim out",
             printable(owner->ctx, name));
    int64_t least = SHORTEST / owner->stream.stride;
    symbol *length = owner->stream.length = new_symbol(
        owner, SYMBOL_INPUT, format(owner->ctx, "strides of %s", name), least, 2 * least);
    map_put(owner->ctx, &self->sizes, length->name, length->expr);
    map_put(owner->ctx, &self->sizes, name,
            occ_plus(occ_times(length->expr, owner->stream.stride), owner->stream.remainder));
}

static void check_stream_option(const interface *self) {
    context *ctx = self->owner->ctx;
    EACH (input, self->owner->inputs)
        if (occ_time_axis(input->value) >= 0)
            return;
    text names = {.ctx = ctx};
    EACH (name, self->names)
        text_printf(&names, "%s'%s'", names.length ? ", " : "", printable(ctx, *name));
    fail(ctx, "--stream names '%s', but the model's inputs have %s%s",
         printable(ctx, self->owner->options->stream.name),
         names.length
             ? "only these dimensions: "
             : "no dimension that is not fixed\nhint: export it with a dynamic axis of time",
         text_string(&names));
}

static void recall_dimensions(interface *self, const program *earlier) {
    EACH (size, earlier->symbols)
        if ((*size)->kind == SYMBOL_INPUT)
            (void)named_size(self, (*size)->name);
    require_again(self->node, earlier, &self->sizes);
}

void resolve_inputs(program *owner, scope *top) {
    interface self = {.owner = owner, .node = stand_in_node(owner, "the model's inputs")};
    if (owner->stream.stride)
        declare_signal(&self);
    EACH (option, owner->options->constants)
        input_named(&self, top->graph, "--const", option->input);
    EACH (option, owner->options->input_shapes)
        fix_shape(&self, input_named(&self, top->graph, "--input-shape", option->input), option);
    if (owner->resolver->earlier)
        recall_dimensions(&self, owner->resolver->earlier);
    EACH (input, top->graph->inputs) {
        occ_value *x = top->values[(*input)->slot] = resolve_input(&self, *input);
        x->name = (*input)->name;
    }
    EACH (pair, owner->states) {
        const source_tensor *input = map_get(&top->graph->tensors, pair->key);
        if (input && !input->producer && top->values[input->slot])
            top->values[input->slot]->is_state = !owner->options->ignores_growth;
    }
    owner->current_node = NULL;
    check_dim_options(&self);
    if (owner->stream.stride)
        check_stream_option(&self);
}
