#include "emit/ctext/scope.h"

#include <string.h>

#include "emit/ctext/names.h"

enum { LONGEST_NAME = 255 };

static const piece_list *pieces_of(prelude *all, const char *code) {
    piece_list *pieces = map_get(&all->pieces_by_text, code);
    if (!pieces) {
        pieces = NEW(all->ctx, piece_list);
        *pieces = split_c(all->ctx, code);
        map_put(all->ctx, &all->pieces_by_text, code, pieces);
    }
    return pieces;
}

static void merge(context *ctx, entity *into, const entity *absorbed) {
    EACH (each, absorbed->parts) {
        (*each)->owner = into;
        PUSH(ctx, into->parts, *each);
    }
    EACH (each, absorbed->names) {
        (*each)->owner = into;
        PUSH(ctx, into->names, *each);
    }
}

static void bind_name(prelude *all, part *definer, const char *name) {
    context *ctx = all->ctx;
    scope *home = definer->owner->home;
    binding *bound = map_get(&home->bindings, name);
    if (bound) {
        if (bound->owner != definer->owner)
            merge(ctx, bound->owner, definer->owner);
        return;
    }
    bound = NEW(ctx, binding);
    *bound = (binding){.name = name, .owner = definer->owner};
    PUSH(ctx, definer->owner->names, bound);
    map_put(ctx, &home->bindings, name, bound);
    map_put(ctx, &all->defined, name, bound);
}

/* What only some targets have, such as microkernels, is announced by macros named OCC_OWN_*. An
 * outermost #ifdef on one is settled here, so that other targets' files do not show it. NULL for
 * the unused arm. */
static const piece *settled(const prelude *all, const scope *home, const piece *code) {
    const branch *arm = code->under, *first = arm && arm->previous ? arm->previous : arm;
    const token *word = arm && !arm->parent ? first->directive.first + 1 : NULL;
    if (!word || !token_is_one_of(word, "ifdef ifndef") ||
        strncmp(word[1].start, "OCC_OWN_", strlen("OCC_OWN_")) != 0)
        return code;
    bool first_holds = (look_up_token(all, home, word + 1) != NULL) == token_is(word, "ifdef");
    if (first_holds != (arm == first))
        return NULL;
    piece *plain = duplicate(all->ctx, code, sizeof *code);
    plain->under = NULL;
    return plain;
}

static void add_file(prelude *all, scope *home, const occ_source *source) {
    context *ctx = all->ctx;
    source_file *file = NEW(ctx, source_file);
    file->source = source;
    PUSH(ctx, home->files, file);
    const piece_list *pieces = pieces_of(all, source->text);
    EACH (written, *pieces) {
        const piece *each = settled(all, home, written);
        if (!each)
            continue;
        part *fresh = NEW(ctx, part);
        *fresh = (part){.piece = each, .file = file, .owner = NEW(ctx, entity)};
        fresh->owner->home = home;
        PUSH(ctx, fresh->owner->parts, fresh);
        PUSH(ctx, file->parts, fresh);
        EACH (name, each->names)
            bind_name(all, fresh, token_text(ctx, *name));
    }
}

scope *scope_of(prelude *all, const occ_source *const *sources) {
    scope *found = map_get_pointer(&all->scopes_by_list, sources);
    if (found)
        return found;
    found = NEW(all->ctx, scope);
    map_put_pointer(all->ctx, &all->scopes_by_list, sources, found);
    PUSH(all->ctx, all->scopes, found);
    for (; *sources; sources++)
        add_file(all, found, *sources);
    return found;
}

binding *look_up(const prelude *all, const scope *within, const char *name) {
    binding *found = within ? map_get(&within->bindings, name) : NULL;
    for (size_t i = 0; !found && i < all->shared.count; i++)
        found = map_get(&all->shared.at[i]->bindings, name);
    return found;
}

binding *look_up_token(const prelude *all, const scope *within, const token *name) {
    char spelling[LONGEST_NAME + 1];
    if (name->kind != TOKEN_NAME || name->is_member || token_length(name) > LONGEST_NAME)
        return NULL;
    memcpy(spelling, name->start, token_length(name));
    spelling[token_length(name)] = '\0';
    return look_up(all, within, spelling);
}

static piece_kind kind_of(const binding *target) {
    return target->owner->parts.at[0]->piece->kind;
}

void find_references(prelude *all, part *user) {
    const scope *home = user->owner->home;
    const piece *code = user->piece;
    for (const branch *arm = code->under; arm; arm = branch_before(arm)) {
        for (const token *t = arm->directive.first; t < arm->directive.end; t++) {
            binding *target = look_up_token(all, home, t);
            if (target && kind_of(target) == PIECE_MACRO)
                PUSH(all->ctx, user->references, ((reference){NULL, target}));
        }
    }
    for (const token *t = code->tokens.first; !code->header && t < code->tokens.end; t++) {
        binding *target = look_up_token(all, home, t);
        if (target && refers_to_top_level(code, t, kind_of(target)))
            PUSH(all->ctx, user->references, ((reference){t, target}));
    }
}
