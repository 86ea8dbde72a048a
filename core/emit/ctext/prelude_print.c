/* Prints the kept definitions in their sources' order, but each after those that it uses. */
#include <string.h>

#include "emit/ctext/scope.h"

typedef struct {
    text *out;
    const branch *open;
    const part *previous;
} printer;

/* Whether this is the one to print among identical entities. The first to ask is. */
static bool stands_for_its_kind(entity *subject) {
    if (!subject->canonical->printed)
        subject->canonical->printed = subject;
    return subject->canonical->printed == subject;
}

static bool is_one_line(const piece *code) {
    const char *start = code->tokens.first->comment;
    return !memchr(start, '\n', (size_t)(code->tokens.end[-1].end - start));
}

/* Leaves a blank line, except within a run of one-line definitions of one kind. */
static void move_to(printer *p, const part *next) {
    const piece *last = p->previous ? p->previous->piece : NULL, *code = next->piece;
    const branch *common = branch_kept_open(p->open, code->under);
    change_branch(p->out, p->open, common);
    bool is_run = last && last->kind == code->kind && last->under == code->under &&
                  (code->header || (is_one_line(last) && is_one_line(code)));
    if (last && !is_run && (!common || common == code->under))
        text_add_char(p->out, '\n');
    change_branch(p->out, common, code->under);
    p->open = code->under;
    p->previous = next;
}

static void print_text(printer *p, const part *subject) {
    const piece *code = subject->piece;
    move_to(p, subject);
    const char *done = code->header ? code->tokens.first->start : code->tokens.first->comment;
    EACH (used, subject->references) {
        if (!used->place)
            continue;
        text_add_bytes(p->out, done, (size_t)(used->place->start - done));
        text_add(p->out, used->target->output);
        done = used->place->end;
    }
    const token *last = code->tokens.end - 1;
    const char *end = code->header ? last->end : end_with_comment(last);
    text_printf(p->out, "%.*s\n", (int)(end - done), done);
}

static void print_part(printer *p, part *subject);

/* What lies later in the same file is either not needed yet, or has a prototype earlier. */
static void print_used(printer *p, const part *user, bool in_conditions) {
    EACH (used, user->references) {
        if (!used->place != in_conditions || used->target->owner == user->owner)
            continue;
        EACH (each, used->target->owner->parts)
            if ((*each)->file != user->file || (*each)->piece < user->piece)
                print_part(p, *each);
    }
}

static void print_part(printer *p, part *subject) {
    if (subject->is_visited || !subject->owner->is_kept)
        return;
    subject->is_visited = true;
    if (!stands_for_its_kind(subject->owner))
        return;
    print_used(p, subject, true);
    bool is_macro = subject->piece->kind == PIECE_MACRO; /* needs nothing until it is expanded */
    if (is_macro)
        print_text(p, subject);
    print_used(p, subject, false);
    if (!is_macro)
        print_text(p, subject);
}

static void print_scope(printer *p, const scope *subject, bool plain_includes_only) {
    EACH (file, subject->files)
        EACH (each, (*file)->parts)
            if (!plain_includes_only || ((*each)->piece->header && !(*each)->piece->under))
                print_part(p, *each);
}

void prelude_print(prelude *all, text *out) {
    printer p = {.out = out};
    EACH (each, all->scopes)
        print_scope(&p, *each, true);
    EACH (each, all->shared)
        print_scope(&p, *each, false);
    EACH (each, all->scopes)
        print_scope(&p, *each, false);
    change_branch(out, p.open, NULL);
}
