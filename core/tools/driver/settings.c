#include "tools/driver/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/quote.h"
#include "base/text.h"
#include "optimise/optimise.h"

/* Each thread needs scratch, and few models gain from more threads than `auto` allows. */
enum { MOST_THREADS = 1024, MOST_AUTOMATIC_THREADS = 16 };

/* Each setter gives NULL, or what the option takes if `value` is not that. */
typedef const char *setter(settings *chosen, char *value);

/* Takes a number from 0 to LARGEST_DIM off the front of `*rest`. */
static bool take_count(char **rest, int64_t *count) {
    if (!isdigit((unsigned char)**rest))
        return false;
    errno = 0;
    *count = strtoll(*rest, rest, 10);
    return !errno && *count <= LARGEST_DIM;
}

/* Ends the name at the last '=', since a model's names may hold any character. NULL if none. */
static char *split_off_value(char *assignment) {
    char *equals = strrchr(assignment, '=');
    if (!equals || equals == assignment)
        return NULL;
    *equals = '\0';
    return equals + 1;
}

static void refuse_repeat(settings *chosen, const char *earlier, const char *name) {
    if (!strcmp(earlier, name))
        fail(chosen->ctx, "'%s' is given a value twice", printable(chosen->ctx, name));
}

static const char *read_dim(char *value, dim_option *dim) {
    static const char form[] = "NAME=N or NAME=LOW..HIGH, with numbers from 0 to 2147483647";
    char *rest = split_off_value(value);
    dim->name = value;
    if (!rest || !take_count(&rest, &dim->low))
        return form;
    dim->high = dim->low;
    if (!strncmp(rest, "..", 2)) {
        rest += 2;
        if (!take_count(&rest, &dim->high))
            return form;
    }
    return *rest ? form : dim->high < dim->low ? "the lower bound first" : NULL;
}

static const char *set_dim(settings *chosen, char *value) {
    dim_option dim;
    const char *form = read_dim(value, &dim);
    if (form)
        return form;
    EACH (earlier, chosen->compile.dims)
        refuse_repeat(chosen, earlier->name, dim.name);
    PUSH(chosen->ctx, chosen->compile.dims, dim);
    return NULL;
}

static const char *set_stream(settings *chosen, char *value) {
    enum { LARGEST_BLOCK = 1 << 20 };
    dim_option block;
    if (read_dim(value, &block) || block.low < 1 || block.high > LARGEST_BLOCK)
        return "DIM=BLOCK or DIM=MIN..MAX, with numbers from 1 to 1048576";
    chosen->compile.stream = block;
    return NULL;
}

/* Takes a size, or a name up to the next comma, off the front of `*rest`. */
static bool take_axis(context *ctx, char **rest, shape_option *shape) {
    int axis = shape->rank++;
    size_t length = strcspn(*rest, ",");
    if (length == 0 || isdigit((unsigned char)**rest) || **rest == '-')
        return take_count(rest, &shape->dims[axis]);
    shape->dims[axis] = -1;
    shape->names[axis] = duplicate(ctx, *rest, length);
    *rest += length;
    return true;
}

static const char *set_input_shape(settings *chosen, char *value) {
    static const char form[] =
        "INPUT=1x3x224x224, or names too as in INPUT=batch,length,3, with at "
        "most 16 axes and numbers from 0 to 2147483647";
    shape_option shape = {.input = value};
    char *rest = split_off_value(value);
    if (!rest)
        return form;
    while (*rest) {
        char separator = (char)(shape.rank ? *rest++ : ',');
        if (!strchr("xX,", separator) || shape.rank == OCC_MAX_RANK ||
            !take_axis(chosen->ctx, &rest, &shape) ||
            (separator != ',' && shape.names[shape.rank - 1]))
            return form;
    }
    EACH (earlier, chosen->compile.input_shapes)
        refuse_repeat(chosen, earlier->input, shape.input);
    PUSH(chosen->ctx, chosen->compile.input_shapes, shape);
    return NULL;
}

static const char *set_constant(settings *chosen, char *value) {
    const_option constant = {.input = value, .values = split_off_value(value)};
    if (!constant.values || !*constant.values)
        return "INPUT=VALUE or INPUT=VALUE,VALUE,...";
    EACH (earlier, chosen->compile.constants)
        refuse_repeat(chosen, earlier->input, constant.input);
    PUSH(chosen->ctx, chosen->compile.constants, constant);
    return NULL;
}

static bool add_pair(settings *chosen, pair_list *pairs, char *assignment) {
    pair_option pair = {assignment, split_off_value(assignment)};
    if (!pair.value || !*pair.value)
        return false;
    EACH (earlier, *pairs)
        refuse_repeat(chosen, earlier->key, pair.key);
    PUSH(chosen->ctx, *pairs, pair);
    return true;
}

static const char *add_rename(settings *chosen, char *value) {
    return add_pair(chosen, &chosen->compile.renames, value) ? NULL : "OLD=NEW";
}

static const char *add_state(settings *chosen, char *value) {
    return add_pair(chosen, &chosen->compile.states, value) ? NULL : "INPUT=OUTPUT";
}

static const char *set_state_type(settings *chosen, char *value) {
    chosen->compile.halves_state = !strcmp(value, "float16");
    return chosen->compile.halves_state || !strcmp(value, "model") ? NULL : "model or float16";
}

static const char *add_last(settings *chosen, char *value) {
    return add_pair(chosen, &chosen->compile.lasts, value) ? NULL : "OUTPUT=DIMENSION";
}

static const char *add_kept(settings *chosen, char *value) {
    PUSH(chosen->ctx, chosen->compile.kept, value);
    return NULL;
}

static const char *add_extern_op(settings *chosen, char *value) {
    const char *equals = strrchr(value, '=');
    if (!equals || !is_identifier(equals + 1) ||
        !add_pair(chosen, &chosen->compile.extern_ops, value))
        return "DOMAIN::OP=FUNCTION, with a C identifier for the function";
    return NULL;
}

static const char *set_name(settings *chosen, char *value) {
    if (!is_identifier(value))
        return "a C identifier";
    chosen->compile.name = value;
    return NULL;
}

static const char *set_weights(settings *chosen, char *value) {
    static const char *const modes[] = {"auto", "source", "embed", "external", "numbers"};
    chosen->compile.swaps_weights = !strcmp(value, "swappable");
    for (weights_mode mode = WEIGHTS_AUTO; mode <= WEIGHTS_NUMBERS; mode++) {
        if (!strcmp(chosen->compile.swaps_weights ? "external" : value, modes[mode])) {
            chosen->compile.weights = mode;
            return NULL;
        }
    }
    return "auto, source, numbers, embed, external or swappable";
}

static const char *set_dump(settings *chosen, char *value) {
    text names = {.ctx = chosen->ctx};
    bool is_known = !strcmp(value, "all");
    for (size_t i = 0; pass_name_at(i); i++) {
        is_known |= !strcmp(value, pass_name_at(i));
        text_printf(&names, "%s, ", pass_name_at(i));
    }
    if (!is_known)
        return format(chosen->ctx, "%sor all", text_string(&names));
    chosen->compile.dump_after = value;
    return NULL;
}

static const char *set_io(settings *chosen, char *value) {
    chosen->compile.quantised_io = !strcmp(value, "quantized");
    return chosen->compile.quantised_io || !strcmp(value, "model") ? NULL : "model or quantized";
}

static const char *add_channels_last(settings *chosen, char *value) {
    EACH (earlier, chosen->compile.channels_last)
        refuse_repeat(chosen, *earlier, value);
    PUSH(chosen->ctx, chosen->compile.channels_last, value);
    return NULL;
}

static const char *set_max_ram(settings *chosen, char *value) {
    int64_t count;
    bool is_number = take_count(&value, &count) && count > 0;
    int shift = !strcmp(value, "K") ? 10 : !strcmp(value, "M") ? 20 : 0;
    if (!is_number || (*value && !shift))
        return "a number of bytes, such as 40960, 40K or 2M";
    chosen->compile.max_ram = count << shift;
    return NULL;
}

static const char *set_threads(settings *chosen, char *value) {
    int64_t count = MOST_AUTOMATIC_THREADS;
    bool is_automatic = !strcmp(value, "auto");
    if (!is_automatic &&
        (!take_count(&value, &count) || *value || count < 1 || count > MOST_THREADS))
        return "a number from 1 to 1024, or auto";
    chosen->compile.counts_threads = is_automatic;
    chosen->compile.threads = (int)count;
    return NULL;
}

static const char *set_precision(settings *chosen, char *value) {
    chosen->compile.allows_bfloat16 = !strcmp(value, "bfloat16");
    return chosen->compile.allows_bfloat16 || !strcmp(value, "model") ? NULL : "model or bfloat16";
}

static const char *set_opset(settings *chosen, char *value) {
    int64_t opset;
    if (!take_count(&value, &opset) || *value || opset < 1)
        return "a number from 1 up";
    chosen->listing.opset = opset;
    return NULL;
}

static bool read_real(char *value, double most, double *number) {
    char *end;
    double read = strtod(value, &end);
    if (end == value || *end || !(read >= 0 && read <= most))
        return false;
    *number = read;
    return true;
}

static const char *set_seconds(settings *chosen, char *value) {
    return read_real(value, 3600, &chosen->seconds) ? NULL : "a number from 0 to 3600";
}

static const char *set_rtol(settings *chosen, char *value) {
    return read_real(value, 1e30, &chosen->compile.allowed.relative) ? NULL : "a number from 0 up";
}

static const char *set_atol(settings *chosen, char *value) {
    return read_real(value, 1e30, &chosen->compile.allowed.absolute) ? NULL : "a number from 0 up";
}

static const char *add_plugin_folder(settings *chosen, char *value) {
    if (!*value)
        return "a folder";
    PUSH(chosen->ctx, chosen->plugin_folders, value);
    return NULL;
}

/* The name ends at the first '=', since the value may be any text. */
static const char *add_plugin_option(settings *chosen, char *value) {
    const char *name = strsep(&value, "=");
    if (!value || !*name)
        return "NAME=VALUE, such as acme.sram=512K";
    EACH (earlier, chosen->compile.plugin_options)
        refuse_repeat(chosen, earlier->key, name);
    PUSH(chosen->ctx, chosen->compile.plugin_options, ((pair_option){name, value}));
    return NULL;
}

static const char *set_listed_kind(settings *chosen, char *value) {
    chosen->listing.kind = value;
    return is_listed_kind(value) ? NULL : "operators, fusions, targets, accelerators or options";
}

typedef struct {
    onnxcc_option shown;
    setter *set;   /* or else: */
    size_t offset; /* of the string that takes the value, or of the bool that a switch sets */
} option_rule;

#define MEMBER(name) .offset = offsetof(settings, name)

static const option_rule rules[] = {
    {{"--name", "NAME", "prefix of every external symbol (default: the output's stem)",
      ONNXCC_FOR_MODELS},
     .set = set_name},
    {{"--dim", "NAME=N[..M]", "fix a named dimension, or bound it and leave it to run time",
      ONNXCC_FOR_MODELS},
     .set = set_dim},
    {{"--input-shape", "INPUT=AxBxC", "fix an input's whole shape", ONNXCC_FOR_MODELS},
     .set = set_input_shape},
    {{"--const", "INPUT=V[,V...]", "make an input a constant", ONNXCC_FOR_MODELS},
     .set = set_constant},
    {{"--io", "MODE", "model (default), or quantized: take and give the model's integer codes",
      ONNXCC_FOR_MODELS},
     .set = set_io},
    {{"--io-in-workspace", NULL, "keep the inputs and outputs in the workspace too",
      ONNXCC_FOR_MODELS},
     MEMBER(compile.io_in_workspace)},
    {{"--max-ram", "BYTES", "trade speed for memory until it fits, inputs and outputs included",
      ONNXCC_FOR_MODELS},
     .set = set_max_ram},
    {{"--channels-last", "INPUT", "take an image with its channels last; repeatable",
      ONNXCC_FOR_MODELS},
     .set = add_channels_last},
    {{"--target", "TARGET", "portable (the default), generic, native, or a CPU such as avx2",
      ONNXCC_FOR_MODELS},
     MEMBER(compile.target)},
    {{"--threads", "N",
      "split heavy loops with OpenMP; auto lets it choose (default: 1, without it)",
      ONNXCC_FOR_MODELS},
     .set = set_threads},
    {{"--precision", "TYPE", "model (default), or bfloat16: faster, less exact dot products",
      ONNXCC_FOR_MODELS},
     .set = set_precision},
    {{"--weights", "MODE", "auto (default), source, numbers, embed, external or swappable",
      ONNXCC_FOR_MODELS},
     .set = set_weights},
    {{"-O0", NULL, "no fusion and no reuse of buffers", ONNXCC_FOR_MODELS},
     MEMBER(compile.unoptimised)},
    {{"--program-memory", NULL, "keep the weights in an AVR's flash", ONNXCC_FOR_MODELS},
     MEMBER(compile.program_memory)},
    {{"--keep", "TENSOR", "make an inner tensor an output too; repeatable", ONNXCC_FOR_MODELS},
     .set = add_kept},
    {{"--outputs-only", "A,B", "make these tensors the outputs, and drop all else",
      ONNXCC_FOR_MODELS},
     MEMBER(compile.only_outputs)},
    {{"--rename", "OLD=NEW", "give a tensor another name; repeatable", ONNXCC_FOR_MODELS},
     .set = add_rename},
    {{"--extern-op", "OP=FUNCTION", "call a C function of yours for DOMAIN::OP; repeatable",
      ONNXCC_FOR_MODELS},
     .set = add_extern_op},
    {{"--state", "IN=OUT", "carry an output over to an input, in NAME_state; * matches many",
      ONNXCC_FOR_MODELS},
     .set = add_state},
    {{"--state-type", "TYPE", "model (default), or float16: halve a growing state of floats",
      ONNXCC_FOR_MODELS},
     .set = set_state_type},
    {{"--last", "OUTPUT=DIM", "keep and compute only its last index along DIM; repeatable",
      ONNXCC_FOR_MODELS},
     .set = add_last},
    {{"--arduino", NULL, "make the output a folder: a library for Arduino and PlatformIO",
      ONNXCC_FOR_FILES},
     MEMBER(arduino)},
    {{"--stream", "DIM=N[..M]", "run a model for whole signals on blocks along DIM",
      ONNXCC_FOR_MODELS},
     .set = set_stream},
    {{"--self-test", "DIR", "add NAME_self_test, with the inputs and outputs in DIR",
      ONNXCC_FOR_FILES},
     MEMBER(compile.self_test)},
    {{"--depfile", "FILE", "list the files that were read, for make or ninja", ONNXCC_FOR_FILES},
     MEMBER(compile.depfile)},
    {{"--dump", "PASS", "print the program after a pass, such as resolve or fuse, or after all",
      ONNXCC_FOR_FILES},
     .set = set_dump},
    {{"--cc", "COMMAND", "the C compiler for NAME.so (default: $CC, or cc)", ONNXCC_FOR_FILES},
     MEMBER(compiler.command)},
    {{"--cflags", "FLAGS", "more flags for it (default: $CFLAGS)", ONNXCC_FOR_FILES},
     MEMBER(compiler.flags)},
    {{"--rtol", "R", "error allowed, as a share of each value (default: 0.001)",
      ONNXCC_FOR_COMPARING},
     .set = set_rtol},
    {{"--atol", "A", "and beyond that (default: 0.0001 of the largest value)",
      ONNXCC_FOR_COMPARING},
     .set = set_atol},
    {{"--no-globals", NULL, "put the workspace on the stack", ONNXCC_FOR_ONNX2C},
     MEMBER(entry.has_no_globals)},
    {{"--extern-init", NULL, "only declare the weights", ONNXCC_FOR_ONNX2C},
     MEMBER(entry.declares_weights)},
    {{"--only-init", NULL, "print only the weights", ONNXCC_FOR_ONNX2C},
     MEMBER(entry.has_only_weights)},
    {{"--plugin-dir", "DIR", "load plugins from DIR, ahead of all others; repeatable",
      ONNXCC_FOR_PLUGINS},
     .set = add_plugin_folder},
    {{"--plugin-option", "NAME=VALUE", "set an option of a plugin's own; repeatable",
      ONNXCC_FOR_PLUGINS},
     .set = add_plugin_option},
    {{"--no-default-plugins", NULL, "do not load the installed plugins", ONNXCC_FOR_PLUGINS},
     MEMBER(skip_installed_plugins)},
    {{"--opset", "N", "only the operators of this opset", ONNXCC_FOR_LISTING}, .set = set_opset},
    {{"--domain", "DOMAIN", "only the operators of this domain", ONNXCC_FOR_LISTING},
     MEMBER(listing.domain)},
    {{"--kind", "KIND", "only operators, fusions, targets, accelerators or options",
      ONNXCC_FOR_LISTING},
     .set = set_listed_kind},
    {{"--json", NULL, "print JSON", ONNXCC_FOR_REPORTS}, MEMBER(json)},
    {{"--seconds", "S", "how long to measure for (default: 1)", ONNXCC_FOR_TIMING},
     .set = set_seconds},
};

const onnxcc_option *onnxcc_option_at(size_t position) {
    return position < COUNT_OF(rules) ? &rules[position].shown : NULL;
}

static const option_rule *rule_named(context *ctx, const char *option) {
    nearest match = {.typed = option};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!strcmp(rules[i].shown.name, option))
            return &rules[i];
        consider_name(&match, rules[i].shown.name);
    }
    fail(ctx, "unknown option '%s'%s", printable(ctx, option),
         match.best ? format(ctx, "; did you mean '%s'?", match.best) : "");
}

void apply_option(settings *chosen, const char *option, const char *value) {
    context *ctx = chosen->ctx;
    const option_rule *rule = rule_named(ctx, option);
    if (value && !rule->shown.value)
        fail(ctx, "%s takes no value", option);
    if (!value && rule->shown.value)
        fail(ctx, "%s needs a value: %s %s", option, option, rule->shown.value);

    void *member = (char *)chosen + rule->offset;
    if (!value) {
        *(bool *)member = true;
    } else if (!rule->set) {
        *(const char **)member = format(ctx, "%s", value);
    } else {
        const char *form = rule->set(chosen, format(ctx, "%s", value));
        if (form)
            fail(ctx, "%s takes %s, not '%s'", option, form, printable(ctx, value));
    }
    if (rule->shown.group == ONNXCC_FOR_MODELS)
        chosen->model_option = rule->shown.name;
}
