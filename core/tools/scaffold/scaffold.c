/* Fills in the files of templates/, where @WORD@ stands for a part that is made here. */
#include "tools/scaffold/scaffold.h"

#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/quote.h"
#include "base/types.h"
#include "build.in.h"
#include "kernel.in.h"
#include "model.in.h"
#include "operator.in.h"
#include "test.in.h"

typedef struct {
    context *ctx;
    const operator_sketch *sketch;
    map parts; /* by word: its text */
} scaffold;

static OCC_PRINTF(3, 4) void add(scaffold *self, const char *word, const char *pattern, ...) {
    const char *earlier = map_get(&self->parts, word), *more;
    FORMAT_ARGUMENTS(more, self->ctx, pattern);
    map_put(self->ctx, &self->parts, word, format(self->ctx, "%s%s", earlier ? earlier : "", more));
}

/* To a list with commas. */
static void add_item(scaffold *self, const char *word, const char *item) {
    add(self, word, "%s%s", map_get(&self->parts, word) ? ", " : "", item);
}

static const char *fill_in(const scaffold *self, const char *template) {
    text out = {.ctx = self->ctx};
    char *rest = format(self->ctx, "%s", template);
    for (bool is_word = false; rest; is_word = !is_word) {
        const char *piece = strsep(&rest, "@");
        piece = is_word ? map_get(&self->parts, piece) : piece;
        text_add(&out, piece ? piece : "");
    }
    return text_string(&out);
}

/* `type` ends with a space or a star. */
static void add_parameter(scaffold *self, const char *type, const char *name,
                          const char *argument) {
    add(self, "PARAMETERS", ",\n        %s%s", type, name);
    add(self, "ARGUMENTS", ",\n             %s", argument);
}

static void add_unused_parameter(scaffold *self, const char *type, const char *name,
                                 const char *argument) {
    add_parameter(self, type, name, argument);
    add(self, "UNUSED", "    (void)%s;\n", name);
}

/* Gives its element's C type. */
static const char *add_operand(scaffold *self, const char *list, const char *name,
                               operand_sketch operand) {
    occ_type type = operand.type;
    if (type == OCC_STRING || is_complex(type) || is_packed(type))
        fail(self->ctx,
             "new-plugin has no starting point for tensors of %s\nhint: leave out --from",
             occ_type_name(type));
    add_item(
        self, list,
        format(self->ctx, "%s%s: %s", name, operand.is_optional ? "?" : "", occ_type_name(type)));
    add(self, "TEST_ARGUMENTS", ", %s", name);
    return facts_of(type)->stored;
}

static void add_input(scaffold *self, size_t position) {
    context *ctx = self->ctx;
    operand_sketch input = self->sketch->inputs.at[position];
    const char *name = format(ctx, "x%zu", position),
               *type = add_operand(self, "INPUTS", name, input);
    (position ? add_unused_parameter : add_parameter)(
        self, format(ctx, "const %s *", type), name,
        position ? format(ctx, "occ_reads(occ_input(node, %zu))", position) : "occ_reads(x0)");
    add(self, "NODE", "    input: \"%s\"\n", name);
    add(self, "PORTS",
        "  input {\n    name: \"%s\"\n"
        "    type { tensor_type { elem_type: %d shape { dim { dim_value: 4 } } } }\n  }\n",
        name, input.type);
    add(self, "TEST_DATA", "    const %s %s[] = {1, 0, 3, 4};\n", type, name);
}

static void add_output(scaffold *self, size_t position) {
    context *ctx = self->ctx;
    operand_sketch output = self->sketch->outputs.at[position];
    const char *name = format(ctx, "y%zu", position),
               *type = add_operand(self, "OUTPUTS", name, output);
    add_parameter(self, format(ctx, "%s *", type), name, format(ctx, "occ_writes(%s)", name));
    add(self, "TENSORS", "    occ_value *%s = occ_tensor(node, OCC_%s, occ_shape_of(x0));\n", name,
        upper_case(ctx, occ_type_name(output.type)));
    add(self, "RESULTS", "    occ_set_output(node, %zu, %s);\n", position, name);
    add(self, "COPIES", "        %s[i] = (%s)x0[i];\n", name, type);
    add(self, "NODE", "    output: \"%s\"\n", name);
    add(self, "PORTS", "  output { name: \"%s\" }\n", name);
    add(self, "TEST_DATA", "    const %1$s expected_%2$s[] = {1, 0, 3, 4};\n    %1$s %2$s[4];\n",
        type, name);
    add(self, "TEST_CHECKS",
        "        failures += differs(\"%1$s\", i, %1$s[i], expected_%1$s[i]);\n", name);
}

/* In protobuf's text format, whose fields are f, i and s for one value. */
static void add_example(scaffold *self, const attribute *each) {
    context *ctx = self->ctx;
    bool is_list = each->kind >= ATTRIBUTE_FLOATS;
    add(self, "NODE", "    attribute { name: \"%s\" type: %s", each->name,
        upper_case(ctx, attribute_kind_name(each->kind)));
    for (int i = 0; i < each->count; i++) {
        if (each->kind == ATTRIBUTE_FLOAT || each->kind == ATTRIBUTE_FLOATS)
            add(self, "NODE", " %s: %.9g", is_list ? "floats" : "f", each->floats[i]);
        else if (each->kind == ATTRIBUTE_INT || each->kind == ATTRIBUTE_INTS)
            add(self, "NODE", " %s: %lld", is_list ? "ints" : "i", (long long)each->ints[i]);
        else
            add(self, "NODE", " %s: %s", is_list ? "strings" : "s",
                string_literal(ctx, each->strings[i]));
    }
    add(self, "NODE", " }\n");
}

static void add_attribute(scaffold *self, const attribute_sketch *sketch) {
    enum { LONGEST_EXAMPLE = 64 };
    static const struct {
        const char *type, *argument, *fallback;
    } forms[ATTRIBUTE_TYPE_PROTOS + 1] = {
        [ATTRIBUTE_FLOAT] = {"float ", "occ_pass(occ_real(node, OCC_FLOAT, occ_attr_float", " = 0"},
        [ATTRIBUTE_INT] = {"int64_t ", "occ_pass(occ_integer(node, OCC_INT64, occ_attr_int",
                           " = 0"},
        [ATTRIBUTE_STRING] = {"const char *", "occ_pass(occ_string(node, occ_attr_string",
                              " = \\\"\\\""},
        [ATTRIBUTE_FLOATS] = {"const float *", "occ_reads(occ_attr_constant", NULL},
        [ATTRIBUTE_INTS] = {"const int64_t *", "occ_reads(occ_attr_constant", NULL}};
    context *ctx = self->ctx;
    const attribute *each = &sketch->example;
    if (!is_identifier(each->name) || each->kind < ATTRIBUTE_FLOAT ||
        each->kind > ATTRIBUTE_TYPE_PROTOS)
        fail(ctx, "a signature cannot state the attribute '%s'", printable(ctx, each->name));
    const char *type = forms[each->kind].type, *fallback = forms[each->kind].fallback;
    bool has_example = type && !each->reference && each->count <= LONGEST_EXAMPLE;
    bool is_required = has_example && sketch->uses == self->sketch->node_count;
    add_item(self, "ATTRIBUTES",
             format(ctx, "%s%s: %s%s", each->name, is_required || fallback ? "" : "?",
                    attribute_kind_name(each->kind), is_required || !fallback ? "" : fallback));
    if (has_example)
        add_example(self, each);
    if (type)
        add_unused_parameter(self, type, format(ctx, "%s_value", each->name),
                             format(ctx, "%s(node, \"%s\"))%s", forms[each->kind].argument,
                                    each->name, fallback ? ")" : ""));
}

/* "com.acme::RowSum" gives "acme_row_sum". */
static const char *stem_for(context *ctx, operator_name op) {
    const char *vendor = strrchr(op.domain, '.');
    text words = {.ctx = ctx};
    text_printf(&words, "%s_", vendor ? vendor + 1 : *op.domain ? op.domain : "my");
    for (const char *c = op.name; *c; c++) {
        bool starts_word = *c >= 'A' && *c <= 'Z' && c > op.name && c[-1] >= 'a' && c[-1] <= 'z';
        text_printf(&words, "%s%c", starts_word ? "_" : "", *c);
    }
    return clean_identifier(ctx, text_string(&words), false);
}

static void make_parts(scaffold *self, const char *stem) {
    context *ctx = self->ctx;
    const operator_sketch *sketch = self->sketch;
    const char *home = library_folder(ctx);
    add(self, "STEM", "%s", stem);
    add(self, "TITLE", "%s%s%s", comment_text(ctx, sketch->op.domain),
        *sketch->op.domain ? "::" : "", comment_text(ctx, sketch->op.name));
    add(self, "DOMAIN", "%s", string_literal(ctx, sketch->op.domain));
    add(self, "NAME", "%s", string_literal(ctx, sketch->op.name));
    add(self, "OPSET", "%d", sketch->opset);
    if (home && !strpbrk(home, "\"\\$;"))
        add(self, "HINTS", " HINTS \"%s/cmake/onnxcc\"", home);
    for (size_t i = 0; i < sketch->inputs.count; i++)
        add_input(self, i);
    for (size_t i = 0; i < sketch->outputs.count; i++)
        add_output(self, i);
    EACH (each, sketch->attributes)
        add_attribute(self, each);
    if (sketch->attributes.count > 0)
        add(self, "SIGNATURE", "<%s> ", (const char *)map_get(&self->parts, "ATTRIBUTES"));
}

const char *write_scaffold(context *ctx, const operator_sketch *sketch, const char *folder) {
    scaffold self = {.ctx = ctx, .sketch = sketch};
    const char *stem = stem_for(ctx, sketch->op), *shown = printable(ctx, folder);
    make_parts(&self, stem);
    const struct {
        const char *name, *template, *about;
    } files[] = {{format(ctx, "%s.c", stem), operator_in, "the signature, and the outputs' shapes"},
                 {format(ctx, "%s_kernel.c", stem), kernel_in, "the arithmetic: for now, a copy"},
                 {"test.textproto", model_in, "a model of one node"},
                 {"test.c", test_in, "its inputs, and the outputs to expect"},
                 {"CMakeLists.txt", build_in, "the build"}};
    output_file *written[COUNT_OF(files)];
    text summary = {.ctx = ctx};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = format(ctx, "%s/%s", folder, files[i].name);
        if (!access(path, F_OK))
            fail(ctx, "%s exists already\nhint: name a new folder", printable(ctx, path));
        written[i] = text_output(ctx, path, fill_in(&self, files[i].template));
        text_printf(&summary, "wrote %s: %s\n", printable(ctx, path), files[i].about);
    }
    commit_outputs(written, COUNT_OF(written));
    text_printf(
        &summary,
        "To build and test it, and then use it:\n"
        "  cmake -S %1$s -B %1$s/build && cmake --build %1$s/build && ctest --test-dir %1$s/build\n"
        "  onnxcc MODEL -o NAME.c --plugin-dir %1$s/build\n",
        shown);
    return text_string(&summary);
}
