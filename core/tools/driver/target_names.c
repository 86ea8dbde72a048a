#include "tools/driver/target_names.h"

#include <ctype.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"

/* `pattern` ends at a space; see occ_target's other_names. */
static bool matches(const char *pattern, const char *name) {
    for (;; pattern++, name++) {
        pattern += strspn(pattern, "-_");
        name += strspn(name, "-_ ");
        if (*pattern == '*')
            return true;
        if (!*pattern || *pattern == ' ')
            return !*name;
        if (tolower((unsigned char)*pattern) != tolower((unsigned char)*name))
            return false;
    }
}

static bool is_among(const char *patterns, const char *name) {
    for (; patterns && *(patterns += strspn(patterns, " ")); patterns += strcspn(patterns, " "))
        if (matches(patterns, name))
            return true;
    return false;
}

const occ_target *target_named(const registry *plugins, const char *name) {
    EACH (each, plugins->targets)
        if (!strcmp((*each)->name, name))
            return *each;
    EACH (each, plugins->targets)
        if (matches((*each)->name, name) || is_among((*each)->other_names, name))
            return *each;
    return NULL;
}

static const char *digits_of(context *ctx, const char *name) {
    text digits = {.ctx = ctx};
    for (; *name; name++)
        if (isdigit((unsigned char)*name))
            text_add_char(&digits, *name);
    return text_string(&digits);
}

/* A name with another number is no slip of the finger but another CPU, where the code may fault. */
void refuse_target(const registry *plugins, const char *name) {
    context *ctx = plugins->ctx;
    const char *digits = digits_of(ctx, name);
    nearest match = {.typed = name};
    text known = {.ctx = ctx};
    EACH (each, plugins->targets) {
        if (!*digits || !strcmp(digits, digits_of(ctx, (*each)->name)))
            consider_name(&match, (*each)->name);
        text_printf(&known, "%s%s", known.length ? ", " : "", (*each)->name);
    }
    if (match.best && (*digits || strlen(match.best) <= strlen(name) + 1))
        fail(ctx, "no plugin provides the target '%s'\nhint: did you mean '%s'?",
             printable(ctx, name), match.best);
    fail(ctx,
         "no plugin provides the target '%s'\n"
         "hint: name the chip's core, or use generic, which runs on any. The targets are: %s",
         printable(ctx, name), known.length ? text_string(&known) : "generic");
}
