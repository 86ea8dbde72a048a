/* The plugins' own options: what they declare, what the user sets, and how they read it. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "ir/program.h"
#include "registry/module.h"
#include "registry/operators.h"

/* False unless the value is of the option's kind. */
static bool take_value(known_option *option, const char *value) {
    static const char units[] = "KMG";
    option->value = value;
    if (option->entry->kind != OCC_NUMBER_OPTION)
        return true;
    char *end;
    errno = 0;
    long long count = strtoll(value, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*value) || errno || end[unit != NULL] || count > INT64_MAX >> shift)
        return false;
    option->number = (int64_t)count << shift;
    return true;
}

void add_option(registry *plugins, const occ_option *entry, const module *from) {
    known_option option = {.entry = entry, .from = from};
    const char *blank = entry->kind == OCC_NUMBER_OPTION ? "0" : "";
    if (strchr(entry->name, '=') || !take_value(&option, entry->fallback ? entry->fallback : blank))
        refuse_module(plugins->ctx, from->path,
                      "its option '%s' has '=' in its name, or a fallback of the wrong kind",
                      printable(plugins->ctx, entry->name));
    PUSH(plugins->ctx, plugins->options, option);
}

/* Modules that list the same name share the option. */
static void set_option(registry *plugins, const pair_option *given) {
    context *ctx = plugins->ctx;
    const char *name = printable(ctx, given->key);
    nearest match = {.typed = given->key};
    bool is_known = false;
    EACH (option, plugins->options) {
        consider_name(&match, option->entry->name);
        if (strcmp(option->entry->name, given->key) != 0)
            continue;
        is_known = true;
        if (!take_value(option, given->value))
            fail(ctx, "the plugin option '%s' takes a number, such as 4 or 512K, not '%s'", name,
                 printable(ctx, given->value));
    }
    if (!is_known)
        fail(ctx, "no plugin has the option '%s'%s", name,
             match.best ? suggestion(ctx, match.best)
                        : "\nhint: add plugins with --plugin-dir DIR; 'onnxcc ops --kind options' "
                          "lists their options");
}

void set_plugin_options(registry *plugins, const pair_list *given) {
    EACH (each, *given)
        set_option(plugins, each);
}

static const known_option *option_named(occ_node *node, const char *name) {
    EACH (option, node->program->plugins->options)
        if (!strcmp(option->entry->name, name))
            return option;
    occ_refuse(node, "its plugin reads the option '%s', which OCC_MODULE does not list", name);
}

const char *occ_option_text(occ_node *node, const char *name) {
    return option_named(node, name)->value;
}

int64_t occ_option_number(occ_node *node, const char *name) {
    const known_option *option = option_named(node, name);
    if (option->entry->kind != OCC_NUMBER_OPTION)
        occ_refuse(node, "its plugin reads the option '%s' as a number, but it is text", name);
    return option->number;
}
