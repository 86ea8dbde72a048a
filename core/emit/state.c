/* --state: outputs that are the next call's inputs live in NAME_state, and not in the arguments. */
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

static void check_pair(const emitter *file, state_pair pair) {
    const port *input = port_at(file->owner, pair.input),
               *output = port_at(file->owner, pair.output);
    const char *both = format(file->ctx, "'%s' is %s and '%s' is %s",
                              printable(file->ctx, input->name), port_summary(file, pair.input),
                              printable(file->ctx, output->name), port_summary(file, pair.output));
    int64_t count = fixed_count(input->value);
    if (count < 0 || fixed_count(output->value) < 0)
        fail(file->ctx,
             "--state needs fixed shapes, but %s\nhint: fix them with --dim or --input-shape",
             both);
    if (input->type != output->type || count != fixed_count(output->value) || count == 0 ||
        input->type == OCC_STRING || is_complex(input->type))
        fail(file->ctx, "--state needs real numbers of one type and count, but %s", both);
    EACH (earlier, file->states)
        if (earlier->output == pair.output)
            fail(file->ctx, "--state names the output '%s' twice",
                 printable(file->ctx, output->name));
}

void find_states(emitter *file) {
    EACH (option, file->owner->options->states) {
        state_pair pair = {port_named(file, option->key, true),
                           port_named(file, option->value, false)};
        check_pair(file, pair);
        PUSH(file->ctx, file->states, pair);
    }
}

static const char *member_of(const emitter *file, const state_pair *pair) {
    return name_of(file, port_at(file->owner, pair->input));
}

const char *state_argument(const emitter *file, size_t position) {
    EACH (pair, file->states)
        if (pair->input == position || pair->output == position)
            return format(file->ctx, "%s_memory->%s%s", file->prefix,
                          pair->output == position ? "next_." : "", member_of(file, pair));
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

static void print_members(const emitter *file, text *out, const char *indent) {
    EACH (pair, file->states) {
        const occ_value *x = port_at(file->owner, pair->input)->value;
        text_printf(out, "%s%s %s[%lld];\n", indent, facts_of(x->type)->stored,
                    member_of(file, pair), (long long)fixed_count(x));
    }
}

void declare_state(const emitter *file, text *out) {
    if (file->states.count == 0)
        return;
    text_add(out, "\n/* What one run leaves for the next. A run that fails leaves it as it was. "
                  "*/\ntypedef struct {\n");
    print_members(file, out, "    ");
    text_add(out, "    struct {\n");
    print_members(file, out, "        ");
    text_printf(out,
                "    } next_; /* only used during a run */\n} %1$s_state;\n\n"
                "/* Sets it to zeros, as at the start of a stream. */\n"
                "void %1$s_reset(%1$s_state *state);\n%2$s",
                file->prefix,
                wrap_line(file->ctx, format(file->ctx, "%s;", stateful_signature(file)), 0));
}

void define_state(const emitter *file, text *out) {
    context *ctx = file->ctx;
    if (file->states.count == 0)
        return;
    text call = {.ctx = ctx};
    text_printf(&call, "const int status = %s(%s", run_name(file), leading_arguments(file));
    for (size_t i = 0; i < port_count(file->owner); i++)
        text_printf(&call, ", %s",
                    state_argument(file, i) ? state_argument(file, i)
                                            : name_of(file, port_at(file->owner, i)));
    text_add(&call, ");");
    text_printf(out,
                "\nvoid %1$s_reset(%1$s_state *state) {\n    memset(state, 0, sizeof *state);\n}\n"
                "\n%2$s%3$s    if (status)\n        return status;\n",
                file->prefix, wrap_line(ctx, format(ctx, "%s {", stateful_signature(file)), 0),
                wrap_line(ctx, text_string(&call), 4));
    EACH (pair, file->states)
        text_add(out, wrap_line(ctx,
                                format(ctx, "memcpy(%1$s, %2$s, sizeof %1$s);",
                                       state_argument(file, pair->input),
                                       state_argument(file, pair->output)),
                                4));
    text_printf(out, "    return %s_OK;\n}\n", file->macro_prefix);
}
