/* The prelude's view of its sources: which definition each name stands for. */
#ifndef ONNXCC_SCOPE_H
#define ONNXCC_SCOPE_H

#include "base/map.h"
#include "emit/ctext/prelude.h"
#include "emit/ctext/split.h"

typedef struct scope scope;
typedef struct entity entity;

typedef struct {
    const char *name, *output; /* `output` is NULL until the entity is identified */
    entity *owner;
} binding;

typedef struct {
    const token *place; /* NULL in a condition */
    binding *target;
} reference;

typedef struct {
    const occ_source *source;
    LIST(struct part *) parts;
    bool is_used;
} source_file;

/* A piece, in one scope. */
typedef struct part {
    const piece *piece;
    source_file *file;
    entity *owner;
    LIST(reference) references; /* those in its conditions, then its own in order */
    bool is_visited;            /* by the printer */
} part;

/* Parts that are kept or dropped together because they define the same name, such as a prototype
 * and its function, or the arms of an #if. */
struct entity {
    scope *home;
    LIST(part *) parts;
    LIST(binding *) names;
    entity *canonical; /* the first identical one; NULL until it is identified */
    entity *printed;   /* in a canonical one: which of the identical ones is in the output */
    bool is_being_identified, is_kept;
};

/* One list of sources, which see each other's definitions and the shared ones. */
struct scope {
    LIST(source_file *) files;
    map bindings;
    bool is_shared;
};

struct prelude {
    context *ctx;
    LIST(scope *) scopes, shared;
    LIST(const char *) libraries;
    const char *suffix; /* for names that are taken; NULL for a number */
    map scopes_by_list, pieces_by_text;
    map defined;    /* every name in a scope or in the output */
    map taken;      /* names in the output */
    map identities; /* canonical entities, by their meaning */
};

scope *scope_of(prelude *all, const occ_source *const *sources);
/* In `within`, which may be NULL, and then in the shared scopes. */
binding *look_up(const prelude *all, const scope *within, const char *name);
binding *look_up_token(const prelude *all, const scope *within, const token *name);
void find_references(prelude *all, part *user);

#endif
