/* --state: outputs that are the next call's inputs live in NAME_state, and not in the arguments. */
#include <math.h>
#include <string.h>

#include "base/nearest.h"
#include "emit/emitter.h"

static size_t port_named(const emitter *file, const char *name, bool is_input) {
    const program *owner = file->owner;
    const port_list *ports = is_input ? &owner->inputs : &owner->outputs;
    nearest match = {.typed = name};
    for (size_t i = 0; i < ports->count; i++) {
        if (!strcmp(ports->at[i].name, name))
            return is_input ? i : owner->inputs.count + i;
        consider_name(&match, ports->at[i].name);
    }
    fail(file->ctx, "--state names '%s', which is not an %s of the model%s",
         printable(file->ctx, name), is_input ? "input" : "output",
         suggestion(file->ctx, match.best));
}

/* Whether the output must be converted, for the two sides store their numbers differently. */
static bool needs_conversion(const emitter *file, const state_pair *pair) {
    const port *input = port_at(file->owner, pair->input),
               *output = port_at(file->owner, pair->output);
    occ_coding to = input->coding, from = output->coding;
    if (to.type && from.type)
        return to.type != from.type || to.scale != from.scale || to.zero_point != from.zero_point;
    return (to.type || from.type) && input->real->type == OCC_FLOAT &&
           output->real->type == OCC_FLOAT;
}

static void check_pair(const emitter *file, state_pair pair) {
    const port *input = port_at(file->owner, pair.input),
               *output = port_at(file->owner, pair.output);
    const char *both = format(file->ctx, "'%s' is %s and '%s' is %s",
                              printable(file->ctx, input->name), port_summary(file, pair.input),
                              printable(file->ctx, output->name), port_summary(file, pair.output));
    int64_t count = fixed_count(input->value);
    if (count < 0 || fixed_count(output->value) < 0)
        fail(file->ctx,
             "--state needs fixed shapes for these, but %s\nhint: fix them with --dim or "
             "--input-shape",
             both);
    if ((input->type != output->type && !needs_conversion(file, &pair)) ||
        count != fixed_count(output->value) || count == 0 || input->type == OCC_STRING ||
        is_complex(input->type))
        fail(file->ctx, "--state needs real numbers of one type and count, but %s", both);
    EACH (name, file->owner->options->channels_last)
        if (!strcmp(*name, input->name))
            fail(file->ctx,
                 "--channels-last names '%s', which --state fills from an output with its channels "
                 "first\n"
                 "hint: leave that --channels-last out, for the caller does not pass a state",
                 printable(file->ctx, input->name));
}

void find_states(emitter *file) {
    map members = {0};
    EACH (names, file->owner->states) {
        state_pair pair = {port_named(file, names->key, true),
                           port_named(file, names->value, false)};
        check_pair(file, pair);
        PUSH(file->ctx, file->states, pair);
        const char *member = label_of(file, port_at(file->owner, pair.input));
        map_put(file->ctx, &members, member, member);
    }
    EACH (length, file->lengths)
        map_put(file->ctx, &members, field_of(file, *length), *length);
    name_growing_state(file, &members);
}

static const char *member_of(const emitter *file, const state_pair *pair) {
    return label_of(file, port_at(file->owner, pair->input));
}

const char *state_argument(const emitter *file, size_t position) {
    if (port_at(file->owner, position)->role == ROLE_STATE)
        return format(file->ctx, "%s_memory", file->prefix);
    EACH (pair, file->states)
        if (pair->input == position || pair->output == position)
            return format(file->ctx, "%s_memory->%s%s", file->prefix,
                          pair->output == position && needs_conversion(file, pair) ? "next_." : "",
                          member_of(file, pair));
    return NULL;
}

static const char *stateful_signature(const emitter *file) {
    text out = {.ctx = file->ctx};
    text_printf(&out, "int %1$s_run(%2$s, %1$s_state *%1$s_memory", file->prefix,
                leading_parameters(file));
    for (size_t i = 0; i < port_count(file->owner); i++)
        if (!state_argument(file, i))
            text_printf(&out, ", %s%s", port_type(file, i), name_of(file, port_at(file->owner, i)));
    text_add(&out, ")");
    return text_finish(&out);
}

static void print_members(const emitter *file, text *out, bool are_next) {
    EACH (pair, file->states) {
        if (are_next && !needs_conversion(file, pair))
            continue;
        const occ_value *x = port_at(file->owner, are_next ? pair->output : pair->input)->value;
        text_printf(out, "%*s%s %s[%lld];\n", are_next ? 8 : 4, "", facts_of(x->type)->stored,
                    member_of(file, pair), (long long)fixed_count(x));
    }
}

bool has_state(const emitter *file) {
    return file->states.count > 0 || file->owner->growing.count > 0;
}

void declare_state(const emitter *file, text *out) {
    if (!has_state(file))
        return;
    text_printf(out, "\n/* What one run leaves for the next. %s */\ntypedef struct {\n",
                file->owner->stream.stride ? "Reset it after a run that fails on its data."
                                           : "A run that fails leaves it as it was.");
    print_growing_members(file, out);
    print_members(file, out, false);
    bool converts = false;
    EACH (pair, file->states)
        converts |= needs_conversion(file, pair);
    if (converts) {
        text_add(out, "    struct {\n");
        print_members(file, out, true);
        text_add(out, "    } next_; /* what a run gives, before it is converted */\n");
    }
    text_printf(out,
                "} %1$s_state;\n\n"
                "/* Starts a stream: what grows is empty, and all else stands for zeros. */\n"
                "void %1$s_reset(%1$s_state *state);\n",
                file->prefix);
    if (file->states.count > 0)
        text_add(out, wrap_line(file->ctx, format(file->ctx, "%s;", stateful_signature(file)), 0));
}

static void define_reset(const emitter *file, text *out) {
    text_printf(out, "\nvoid %1$s_reset(%1$s_state *state) {\n", file->prefix);
    print_growing_reset(file, out);
    EACH (pair, file->states) {
        const port *input = port_at(file->owner, pair->input);
        /* Where codes are copied as they are, what is known of either side holds for both. */
        occ_coding coding = input->coding.type || needs_conversion(file, pair)
                                ? input->coding
                                : port_at(file->owner, pair->output)->coding;
        text_printf(out, "    memset(state->%1$s, %2$d, sizeof state->%1$s);\n",
                    member_of(file, pair), coding.zero_point);
    }
    text_add(out, "}\n");
}

static const char *scale_of(const emitter *file, occ_coding coding) {
    return literal(file->ctx, OCC_FLOAT, (scalar){.real = coding.scale});
}

/* A table gives what DequantizeLinear and then QuantizeLinear would, with no floats at run time. */
static void print_requantising(occ_coding to, occ_coding from, text *out) {
    enum { CODES = 256, CODES_IN_LINE = 16 };
    text_printf(out, "    static const %s codes[%d] = {", facts_of(to.type)->stored, CODES);
    for (int i = 0; i < CODES; i++) {
        float real = (float)(least_of(from.type) + i - from.zero_point) * from.scale;
        double code = (double)rintf(real / to.scale) + to.zero_point;
        text_printf(out, "%s %d,", i % CODES_IN_LINE ? "" : "\n       ",
                    (int)fmin(fmax(code, (double)least_of(to.type)), (double)greatest_of(to.type)));
    }
    text_printf(out, "\n    };\n    return codes[%s];\n", least_of(from.type) ? "x + 128" : "x");
}

/* Defines a function from one element of the output to one of the input, and gives its name. */
static const char *define_conversion(emitter *file, const state_pair *pair, text *out) {
    const port *input = port_at(file->owner, pair->input),
               *output = port_at(file->owner, pair->output);
    occ_coding to = input->coding, from = output->coding;
    const char *name = claim_name(file, format(file->ctx, "next_%s", member_of(file, pair)));
    const char *type = facts_of(input->type)->stored;
    text_printf(out,
                "\n/* The state is read with another scale than it is written with. */\nstatic %s "
                "%s(%s x) {\n",
                type, name, facts_of(output->type)->stored);
    if (to.type && from.type)
        print_requantising(to, from, out);
    else if (from.type)
        text_printf(out, "    return (float)(x - (%d)) * %s;\n", from.zero_point,
                    scale_of(file, from));
    else
        text_printf(out,
                    "    const float code = rintf(x / %1$s) + (%2$d);\n"
                    "    return (%3$s)(code > %5$d ? %5$d : code > %4$d ? code : %4$d);\n",
                    scale_of(file, to), to.zero_point, type, (int)least_of(to.type),
                    (int)greatest_of(to.type));
    text_add(out, "}\n");
    return name;
}

/* Adds the statement that converts a run's output to the next one's input. */
static void add_carrying(emitter *file, const state_pair *pair, text *functions, text *statements) {
    const char *to = state_argument(file, pair->input), *from = state_argument(file, pair->output);
    text_printf(statements, "    for (size_t i = 0; i < %lld; i++)\n        %s[i] = %s(%s[i]);\n",
                (long long)fixed_count(port_at(file->owner, pair->input)->value), to,
                define_conversion(file, pair, functions), from);
}

void define_state(emitter *file, text *out) {
    context *ctx = file->ctx;
    if (has_state(file))
        define_reset(file, out);
    if (file->states.count == 0)
        return;
    text call = {.ctx = ctx};
    text_printf(&call, "const int status = %s(%s", run_name(file), leading_arguments(file));
    for (size_t i = 0; i < port_count(file->owner); i++)
        text_printf(&call, ", %s",
                    state_argument(file, i) ? state_argument(file, i)
                                            : name_of(file, port_at(file->owner, i)));
    text_add(&call, ");");
    text carrying = {.ctx = ctx};
    EACH (pair, file->states)
        if (needs_conversion(file, pair))
            add_carrying(file, pair, out, &carrying);
    text_printf(out, "\n%s%s    if (status)\n        return status;\n%s    return %s_OK;\n}\n",
                wrap_line(ctx, format(ctx, "%s {", stateful_signature(file)), 0),
                wrap_line(ctx, text_string(&call), 4), text_string(&carrying), file->macro_prefix);
}
