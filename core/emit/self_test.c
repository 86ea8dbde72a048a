/* --self-test: NAME_self_test runs one stored input on the device, and compares the outputs. All
 * that it writes is in the caller's block, so it needs no globals and little stack. */
#include "emit/emitter.h"
#include "front/data/compare.h"
#include "front/data/inputs.h"
#include "plan/cost/cost.h"

enum { ALIGNMENT = 16 };

typedef struct {
    emitter *file;
    context *ctx;
    sizing sizes;
    text *arrays, pointers, copies, checks;
} tester;

static tensor_info info_of(const emitter *file, const port *each) {
    tensor_info info = {.name = each->name,
                        .outline = {.type = each->type, .rank = each->shape.rank},
                        .role = each->role,
                        .scale = (float)each->coding.scale,
                        .zero_point = each->coding.zero_point};
    for (int axis = 0; axis < each->shape.rank; axis++) {
        const occ_expr *size = each->shape.at[axis];
        info.outline.dims[axis] =
            size->kind == EXPR_SYMBOL ? -1 - field_position(file, size->symbol) : size->low;
    }
    if (each->labels)
        info.labels = (tensor_data){.type = each->labels->type,
                                    .count = (size_t)fixed_count(each->labels),
                                    .elements = each->labels->data};
    return info;
}

/* What NAME_describe will say. */
static interface interface_of(const emitter *file) {
    const program *owner = file->owner;
    tensor_info *tensors = NEW_ARRAY(file->ctx, tensor_info, port_count(owner));
    dim_info *dims = NEW_ARRAY(file->ctx, dim_info, file->fields.count);
    for (size_t i = 0; i < port_count(owner); i++)
        tensors[i] = info_of(file, port_at(owner, i));
    for (size_t i = 0; i < file->fields.count; i++) {
        const symbol *size = file->fields.at[i];
        dims[i] = (dim_info){field_of(file, size), (uint64_t)size->low, (uint64_t)size->high};
    }
    return (interface){.dim_count = file->fields.count,
                       .input_count = owner->inputs.count,
                       .output_count = owner->outputs.count,
                       .dims = dims,
                       .inputs = tensors,
                       .outputs = tensors + owner->inputs.count};
}

/* As the port holds it: packed types as bytes, and complex numbers as pairs. */
static occ_value *store(tester *self, size_t position, const tensor_data *data) {
    program *owner = self->file->owner;
    occ_type type = port_at(owner, position)->value->type;
    size_t count = is_packed(data->type) ? packed_bytes(data->type, data->count) : data->count;
    if (is_complex(type)) {
        type = type == OCC_COMPLEX64 ? OCC_FLOAT : OCC_DOUBLE;
        count *= 2;
    }
    occ_value *x =
        stored_constant(owner, type, OCC_AXES(size_expr(owner, (int64_t)count)), data->elements);
    print_array(self->file, self->arrays, x, numbered_name(self->file, "self_test_data"));
    return x;
}

/* Gives a place in the block, and notes it as the next tensor's. */
static size_t reserve(tester *self, double bytes) {
    size_t offset = (self->file->self_test_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    self->file->self_test_bytes = offset + (size_t)bytes;
    text_printf(&self->pointers, "        memory + %zu,\n", offset);
    return offset;
}

static void add_input(tester *self, size_t position, const tensor_data *data) {
    occ_value *x = store(self, position, data);
    const char *name = name_of(self->file, x);
    if (!is_in_program_memory(self->file, x)) {
        text_printf(&self->pointers, "        (void *)%s,\n", name);
        return;
    }
    text_printf(&self->copies, "    occ_from_flash(memory + %zu, %s, %zu);\n",
                reserve(self, (double)fixed_bytes(x)), name, fixed_bytes(x));
}

static void check_shape(tester *self, size_t position, const tensor_data *expected) {
    emitter *file = self->file;
    if (fixed_count(port_at(file->owner, position)->value) >= 0)
        return;
    text_printf(&self->checks, "    %s_shape_v(dims, %zu, shape);\n", file->prefix, position);
    for (int axis = 0; axis < expected->rank; axis++)
        text_printf(&self->checks,
                    "    if (shape[%d] != %lld)\n        return %s_SELF_TEST_FAILED;\n", axis,
                    (long long)expected->dims[axis], file->macro_prefix);
}

static const char *as_computed(context *ctx, occ_type type, const char *element) {
    return is_narrow_float(type) ? format(ctx, "occ_%s_value(%s)", occ_type_name(type), element)
                                 : element;
}

/* Of the variables `got` and `wanted`. */
static const char *difference(context *ctx, occ_type type, tolerance allowed) {
    if (type == OCC_STRING)
        return "strcmp(got, wanted) != 0";
    if (!occ_is_float(type) && allowed.absolute == 0 && allowed.relative == 0)
        return "got != wanted";
    return format(ctx, "got != wanted && !occ_is_close((float)got, (float)wanted, %s, %s)",
                  literal(ctx, OCC_FLOAT, (scalar){.real = (float)allowed.absolute}),
                  literal(ctx, OCC_FLOAT, (scalar){.real = (float)allowed.relative}));
}

static void check_elements(tester *self, size_t position, const tensor_data *expected) {
    context *ctx = self->ctx;
    emitter *file = self->file;
    occ_value *x = store(self, position, expected);
    const char *got =
        format(ctx, "((const %s *)tensors[%zu])[i]", facts_of(x->type)->stored, position);
    const char *wanted = read_constant(file, x, format(ctx, "%s[i]", name_of(file, x)));
    tensor_info output = info_of(file, port_at(file->owner, position));
    tolerance allowed = is_packed(expected->type)
                            ? (tolerance){0}
                            : tolerance_for(&output, expected, file->owner->options->allowed);
    text_printf(&self->checks,
                "    for (size_t i = 0; i < %1$lld; i++) {\n"
                "        const %2$s got = %3$s;\n        const %2$s wanted = %4$s;\n"
                "        if (%5$s)\n            return %6$s_SELF_TEST_FAILED;\n    }\n",
                (long long)fixed_count(x), facts_of(x->type)->computed,
                as_computed(ctx, x->type, got), as_computed(ctx, x->type, wanted),
                difference(ctx, x->type, allowed), file->macro_prefix);
}

static void add_output(tester *self, size_t position, const data_file *expected) {
    emitter *file = self->file;
    const port *each = port_at(file->owner, position);
    double count = size_at(&self->sizes, file->layout->port_counts[position]);
    reserve(self, count * (double)element_bytes(each->value->type));
    if (!expected->path)
        return;
    const tensor_data *data = &expected->tensor;
    bool fits = data->type == each->type && data->rank == each->shape.rank &&
                (is_packed(data->type) || (double)data->count <= count);
    for (int axis = 0; fits && axis < data->rank; axis++)
        fits = !is_static(each->shape.at[axis]) ||
               size_at(&self->sizes, each->shape.at[axis]) == (double)data->dims[axis];
    if (!fits)
        fail(self->ctx, "%s is %s, but the model's output '%s' is %s, with room for %.0f",
             printable(self->ctx, expected->path), show_outline(self->ctx, data),
             printable(self->ctx, each->name), port_summary(file, position), count);
    check_shape(self, position, data);
    if (data->count > 0)
        check_elements(self, position, data);
}

static const char *self_test_signature(const emitter *file) {
    return format(file->ctx, "int %s_self_test(void *workspace%s)", file->prefix,
                  file->weights == WEIGHTS_EXTERNAL ? ", const void *weights" : "");
}

static void print_function(const tester *self, const int64_t *dims, text *out) {
    const emitter *file = self->file;
    text_printf(out, "\n%s {\n    unsigned char *const memory = (unsigned char *)workspace;\n",
                self_test_signature(file));
    if (file->fields.count > 0) {
        text_add(out, "    size_t dims[] = {");
        for (size_t i = 0; i < file->fields.count; i++)
            text_printf(out, "%s%lld", i ? ", " : "", (long long)dims[i]);
        text_printf(out, "}, shape[%d];\n    (void)shape;\n", OCC_MAX_RANK);
    }
    text_printf(out,
                "    void *const tensors[] = {\n%s    };\n%s"
                "    const int status = %s_run_v(memory, %s, %s, tensors);\n"
                "    if (status)\n        return status;\n%s    return %s_OK;\n}\n",
                text_string(&self->pointers), text_string(&self->copies), file->prefix,
                file->weights == WEIGHTS_EXTERNAL ? "weights" : "NULL",
                file->fields.count ? "dims" : "NULL", text_string(&self->checks),
                file->macro_prefix);
}

typedef struct test_data {
    bound_inputs inputs;
    const data_file *expected;
} test_data;

static const test_data *read_test_data(const emitter *file, const interface *model) {
    const compile_options *options = file->owner->options;
    input_files given = read_inputs(file->ctx, options->self_test);
    given.adapted_by = options;
    test_data *data = NEW(file->ctx, test_data);
    data->inputs = bind_inputs(file->ctx, &given, model);
    data->expected = read_expected(file->ctx, options->self_test, model, options);
    return data;
}

void define_self_test(emitter *file, text *out) {
    context *ctx = file->ctx;
    program *owner = file->owner;
    if (!owner->options->self_test)
        return;
    if (owner->growing.count > 0)
        fail(ctx, "--self-test cannot store a state that grows\nhint: leave out --state for it");
    if (owner->outputs.count == 0)
        fail(ctx,
             "--self-test needs an output to compare, but the model has none; add one with --keep");
    interface model = interface_of(file);
    const test_data *data = file->test_data ? file->test_data : read_test_data(file, &model);
    if (file->fallback) /* the files may be pipes, which can be read only once */
        file->fallback->test_data = data;
    const bound_inputs inputs = data->inputs;

    tester self = {file,         ctx,         choose_sizes(owner, inputs.dims), out, {.ctx = ctx},
                   {.ctx = ctx}, {.ctx = ctx}};
    file->self_test_bytes = (size_t)size_at(&self.sizes, file->layout->workspace_bytes);
    for (size_t i = 0; i < model.input_count; i++)
        add_input(&self, i, &inputs.tensors[i]);
    for (size_t i = 0; i < model.output_count; i++)
        add_output(&self, model.input_count + i, &data->expected[i]);
    print_function(&self, inputs.dims, out);
}

void declare_self_test(const emitter *file, text *out) {
    if (!file->owner->options->self_test)
        return;
    text_printf(out,
                "\n/* Runs a stored input, and compares the outputs with stored ones. Gives a "
                "status, or else\n * %1$s_SELF_TEST_FAILED. Its workspace is larger than a run's, "
                "and may serve for runs too. */\n"
                "#define %1$s_SELF_TEST_FAILED (-1)\n",
                file->macro_prefix);
    print_workspace_type(file, out, "self_test_workspace", "SELF_TEST_BYTES",
                         file->self_test_bytes);
    text_printf(out, "%s;\n", self_test_signature(file));
}
