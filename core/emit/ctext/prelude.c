/* Decides which definitions are kept, which are the same, and what each is called. */
#include "emit/ctext/prelude.h"

#include <string.h>

#include "emit/ctext/scope.h"

prelude *prelude_new(context *ctx) {
    prelude *all = NEW(ctx, prelude);
    all->ctx = ctx;
    return all;
}

void prelude_share(prelude *all, const occ_source *const *sources) {
    scope *shared = sources ? scope_of(all, sources) : NULL;
    if (shared && !shared->is_shared) {
        shared->is_shared = true;
        PUSH(all->ctx, all->shared, shared);
    }
}

/* Sources are read afresh, for their names now mean other things. What turns out the same as before
 * is still printed once. */
void prelude_change_target(prelude *all, const occ_source *const *sources, const char *suffix) {
    all->shared.count--;
    all->scopes.count = 0;
    all->scopes_by_list = (map){0};
    all->suffix = suffix;
    prelude_share(all, sources);
}

bool prelude_shares(prelude *all, const char *name) {
    return look_up(all, NULL, name);
}

bool prelude_takes(prelude *all, const char *name) {
    return map_get(&all->defined, name);
}

static void add_spelling(text *meaning, token_range tokens) {
    for (const token *t = tokens.first; t < tokens.end; t++) {
        text_add_bytes(meaning, t->start, token_length(t));
        text_add_char(meaning, ' ');
    }
}

/* Equal for two entities only if they have the same tokens and refer to the same things. */
static const char *meaning_of(context *ctx, const entity *subject) {
    text meaning = {.ctx = ctx};
    EACH (each, subject->parts) {
        const piece *code = (*each)->piece;
        for (const branch *arm = code->under; arm; arm = branch_before(arm))
            add_spelling(&meaning, arm->directive);
        add_spelling(&meaning, code->tokens);
        EACH (used, (*each)->references) {
            const entity *target = used->target->owner;
            if (target != subject) /* in a cycle it has no canonical one yet, so is like no other */
                text_printf(&meaning, "%p",
                            (void *)(target->canonical ? target->canonical : target));
        }
    }
    return text_string(&meaning);
}

static void identify(prelude *all, entity *subject);

/* A shared definition has first claim to its name, since printed code uses that without asking. */
static void identify_shared_namesakes(prelude *all, const entity *subject) {
    EACH (each, subject->names) {
        const binding *shared = look_up(all, NULL, (*each)->name);
        if (shared)
            identify(all, shared->owner);
    }
}

static const char *free_name(prelude *all, const binding *wanted) {
    const binding *shared = look_up(all, NULL, wanted->name);
    if (!map_get(&all->taken, wanted->name) && (!shared || shared == wanted))
        return wanted->name;
    const char *stem =
        all->suffix ? format(all->ctx, "%s_%s", wanted->name, all->suffix) : wanted->name;
    const char *name = stem;
    for (int number = 2; prelude_takes(all, name); number++)
        name = format(all->ctx, "%s_%d", stem, number);
    return name;
}

static void name_entity(prelude *all, entity *subject) {
    for (size_t i = 0; i < subject->names.count; i++) {
        binding *name = subject->names.at[i];
        name->output = subject->canonical == subject ? free_name(all, name)
                                                     : subject->canonical->names.at[i]->output;
        map_put(all->ctx, &all->taken, name->output, name);
        map_put(all->ctx, &all->defined, name->output, name);
    }
}

static void identify(prelude *all, entity *subject) {
    if (subject->canonical || subject->is_being_identified)
        return;
    subject->is_being_identified = true;
    identify_shared_namesakes(all, subject);
    EACH (each, subject->parts) {
        find_references(all, *each);
        EACH (used, (*each)->references)
            identify(all, used->target->owner);
    }
    const char *meaning = meaning_of(all->ctx, subject);
    /* A #pragma may be needed each time that it is given. */
    bool may_repeat = subject->parts.at[0]->piece->kind == PIECE_OTHER;
    subject->canonical = may_repeat ? NULL : map_get(&all->identities, meaning);
    if (!subject->canonical) {
        subject->canonical = subject;
        map_put(all->ctx, &all->identities, meaning, subject);
    }
    name_entity(all, subject);
}

static void keep(prelude *all, entity *subject);

static void use_file(prelude *all, const scope *home, source_file *file);

/* A header that is not among the sources stands for the shared ones, and for what they include. */
static void use_header(prelude *all, const scope *home, const char *header) {
    EACH (file, home->files) {
        if (!strcmp(basename((*file)->source->name), basename(header))) {
            use_file(all, home, *file);
            return;
        }
    }
    EACH (shared, all->shared)
        EACH (file, (*shared)->files)
            use_file(all, *shared, *file);
}

/* A library must come before those that it needs, so each file's keep their order, even if that
 * repeats one. */
static void use_libraries(prelude *all, const source_file *file) {
    size_t next = 0;
    EACH (each, file->parts) {
        const char *library = (*each)->piece->library;
        if (!library)
            continue;
        while (next < all->libraries.count && strcmp(all->libraries.at[next], library) != 0)
            next++;
        if (next == all->libraries.count)
            PUSH(all->ctx, all->libraries, library);
    }
}

const char *prelude_libraries(const prelude *all) {
    text flags = {.ctx = all->ctx};
    EACH (each, all->libraries)
        text_printf(&flags, "%s-l%s", flags.length ? " " : "", *each);
    return flags.length ? text_string(&flags) : NULL;
}

/* A file that is used at all keeps its includes, its libraries and its nameless directives. */
static void use_file(prelude *all, const scope *home, source_file *file) {
    if (file->is_used)
        return;
    file->is_used = true;
    use_libraries(all, file);
    EACH (each, file->parts) {
        const piece *code = (*each)->piece;
        if (code->kind == PIECE_LOCAL_INCLUDE)
            use_header(all, home, code->header);
        else if (!code->library && !code->names.count)
            keep(all, (*each)->owner);
    }
}

static void keep(prelude *all, entity *subject) {
    if (subject->is_kept)
        return;
    identify(all, subject);
    subject->is_kept = true;
    EACH (each, subject->parts) {
        use_file(all, subject->home, (*each)->file);
        EACH (used, (*each)->references)
            keep(all, used->target->owner);
    }
}

const char *prelude_use(prelude *all, const occ_source *const *sources, const char *name) {
    const binding *found = look_up(all, sources ? scope_of(all, sources) : NULL, name);
    if (!found)
        fail(all->ctx, "no kernel source defines '%s'", name);
    keep(all, found->owner);
    return found->output;
}

void prelude_use_mentioned(prelude *all, const char *code) {
    for (token t = first_token(code); t.kind; t = token_after(&t)) {
        const binding *found = look_up_token(all, NULL, &t);
        if (found)
            keep(all, found->owner);
    }
}

const char *prelude_translate(prelude *all, const char *code) {
    text out = {.ctx = all->ctx};
    prelude_use_mentioned(all, code);
    const char *done = code;
    for (token t = first_token(code); t.kind; t = token_after(&t)) {
        const binding *found = look_up_token(all, NULL, &t);
        if (!found)
            continue;
        text_add_bytes(&out, done, (size_t)(t.start - done));
        text_add(&out, found->output);
        done = t.end;
    }
    text_add(&out, done);
    return text_finish(&out);
}
