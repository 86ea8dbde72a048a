/* --extern-op: a node becomes a call to the user's C function, with the shapes that the model
 * declares. docs/plugins.md gives the function's parameters. */
#include <stdlib.h>
#include <string.h>

#include "base/quote.h"
#include "resolve/resolver.h"

typedef struct {
    occ_node *node;
    const source_node *source;
    LIST(occ_arg *) args;
    LIST(const char *) types;
    text parameters;
} call;

static void add_argument(call *self, const char *type, const char *name, occ_arg *arg) {
    context *ctx = self->node->program->ctx;
    PUSH(ctx, self->args, arg);
    PUSH(ctx, self->types, type);
    text_printf(&self->parameters, "%s%s%s%s", self->parameters.length ? ", " : "", type,
                type[strlen(type) - 1] == '*' ? "" : " ", name);
}

/* `x` is NULL for one that is omitted. */
static void add_tensor(call *self, const char *name, occ_value *x, bool is_written) {
    occ_node *node = self->node;
    if (x && (x->compound || x->type == OCC_STRING || is_complex(x->type)))
        occ_refuse(node, "--extern-op passes only tensors of real numbers, and %s is not one",
                   occ_describe(x));
    add_argument(self,
                 occ_format(node, "%s%s *", is_written ? "" : "const ",
                            x ? facts_of(x->type)->stored : "void"),
                 name, is_written ? occ_writes(x) : occ_reads(x));
    add_argument(self, "const ptrdiff_t *", occ_format(node, "%s_shape", name),
                 x ? occ_pass_sizes(node, occ_shape_of(x)) : NULL);
    add_argument(self, "int", occ_format(node, "%s_rank", name),
                 occ_pass(occ_size(node, x ? x->rank : 0)));
}

/* The size that `label` has among the declarations of `tensors`, or NULL. */
static occ_expr *size_labelled(const scope *within, const tensor_list *tensors, const char *label) {
    EACH (tensor, *tensors) {
        const occ_value *x =
            *tensor && (*tensor)->graph == within->graph ? within->values[(*tensor)->slot] : NULL;
        for (int axis = 0; x && !x->compound && axis < x->rank; axis++) {
            const char *own = declared_dim((*tensor)->declared, x->rank, axis).label;
            if (own && !strcmp(own, label))
                return x->dims[axis];
        }
    }
    return NULL;
}

static occ_expr *declared_size(const call *self, declared_axis dim) {
    occ_node *node = self->node;
    const char *label = dim.label;
    if (!label)
        return dim.size >= 0 ? occ_size(node, dim.size) : NULL;
    occ_expr *size = size_labelled(node->scope, &self->source->inputs, label);
    for (const scope *within = node->scope; within && !size; within = within->parent)
        size = size_labelled(within, &within->graph->inputs, label);
    return size;
}

static occ_value *declared_output(const call *self, const source_tensor *tensor) {
    occ_node *node = self->node;
    const tensor_declaration *declared = declared_tensor(tensor->declared);
    bool has_type = declared && is_tensor_type(declared->type);
    bool has_shape = has_type && declared->has_shape && declared->rank <= OCC_MAX_RANK;
    occ_shape shape = {.rank = has_shape ? (int)declared->rank : 0};
    for (int axis = 0; has_shape && axis < shape.rank; axis++)
        has_shape = (shape.at[axis] = declared_size(self, declared->axes[axis]));
    if (has_shape)
        return occ_tensor(node, (occ_type)declared->type, shape);

    const char *name = printable(node->program->ctx, tensor->name);
    const occ_value *first = occ_input(node, 0);
    if (!first)
        occ_refuse(node, "--extern-op needs the type and shape of '%s' in the model's value_info",
                   name);
    occ_value *y =
        occ_tensor(node, has_type ? (occ_type)declared->type : first->type, occ_shape_of(first));
    occ_warn(node,
             "the model declares no usable shape for '%s'; it is taken to be %s, like the "
             "first input",
             name, show_type(y));
    return y;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const attribute *)a)->name, ((const attribute *)b)->name);
}

static void add_attribute(call *self, const attribute *each, const char *name) {
    occ_node *node = self->node;
    if (each->kind == ATTRIBUTE_FLOAT)
        add_argument(self, "float", name, occ_pass(occ_real(node, OCC_FLOAT, each->floats[0])));
    else if (each->kind == ATTRIBUTE_INT)
        add_argument(self, "int64_t", name, occ_pass(occ_integer(node, OCC_INT64, each->ints[0])));
    else if (each->kind == ATTRIBUTE_STRING)
        add_argument(self, "const char *", name, occ_pass(occ_string(node, each->strings[0])));
    else if (each->kind == ATTRIBUTE_FLOATS || each->kind == ATTRIBUTE_INTS ||
             each->kind == ATTRIBUTE_TENSOR)
        add_tensor(self, name, occ_attr_constant(node, each->name), false);
    else
        occ_refuse(node, "--extern-op cannot pass the attribute '%s', of kind %s",
                   printable(node->program->ctx, each->name), attribute_kind_name(each->kind));
}

static void add_attributes(call *self) {
    occ_node *node = self->node;
    if (node->attributes.count > 0)
        qsort(node->attributes.at, node->attributes.count, sizeof(attribute), by_name);
    EACH (each, node->attributes)
        add_attribute(
            self, each,
            occ_format(node, "%s_value", clean_identifier(node->program->ctx, each->name, false)));
}

/* One for each function, which must then suit all its nodes. */
static const occ_kernel *kernel_for(call *self, const char *function) {
    program *owner = self->node->program;
    context *ctx = owner->ctx;
    const char *declaration = format(ctx, "void %s(%s);", function, text_string(&self->parameters));
    EACH (earlier, owner->extern_functions) {
        const char *known = (*earlier)->sources[0]->text;
        if (strcmp((*earlier)->function, function) != 0)
            continue;
        if (strcmp(known, declaration) != 0)
            occ_refuse(self->node, "it needs %s\nbut an earlier node needs %s", declaration, known);
        return *earlier;
    }
    PUSH(ctx, self->types, NULL);
    const occ_source *sources[] = {
        duplicate(ctx, &(occ_source){function, declaration}, sizeof(occ_source)), NULL};
    occ_kernel *kernel = NEW(ctx, occ_kernel);
    *kernel = (occ_kernel){.size = sizeof *kernel,
                           .function = function,
                           .sources = duplicate(ctx, sources, sizeof sources),
                           .result = "void",
                           .parameters = self->types.at};
    PUSH(ctx, owner->extern_functions, kernel);
    return kernel;
}

void define_extern(occ_node *node, const source_node *source) {
    program *owner = node->program;
    call self = {.node = node, .source = source, .parameters.ctx = owner->ctx};
    for (int i = 0; i < node->input_count; i++)
        add_tensor(&self, occ_format(node, "x%d", i), node->inputs[i], false);
    for (int i = 0; i < node->output_count; i++) {
        node->outputs[i] =
            source->outputs.at[i] ? declared_output(&self, source->outputs.at[i]) : NULL;
        add_tensor(&self, occ_format(node, "y%d", i), node->outputs[i], true);
    }
    add_attributes(&self);
    occ_call_with(node, (occ_index){0}, kernel_for(&self, source->extern_function),
                  (int)self.args.count, self.args.at);
    node->provider = occ_format(node, "%s()", source->extern_function);
    node->is_extern = true;
    make_unique(node);
    PUSH(owner->ctx, owner->nodes, node);
}
