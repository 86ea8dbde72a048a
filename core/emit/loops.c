/* The loops of assignments and reductions. */
#include "emit/printer.h"

/* A long offset reads better as the start of its row plus the one term that moves. */
static void hoist_row_start(printer *self, occ_expr *sum) {
    enum { LONG = 4 };
    occ_expr *start = sum;
    int moving = 0, atoms = 0;
    for (int i = 0; i < term_count(sum); i++) {
        term each = term_at(sum, i);
        bool moves = !is_available(self, each.monomial);
        start = moves ? size_add_scaled(start, each.monomial, -each.factor) : start;
        moving += moves;
        atoms += moves ? 0 : atom_count(each.monomial);
    }
    if (moving == 1 && atoms >= LONG && term_count(sum) <= MOST_REUSED_TERMS &&
        !(start->flags & HAS_HAZARD)) {
        (void)simple_text(self, start);
        map_put_pointer(self->ctx, &self->row_starts, sum, start);
    }
}

static void hoist_parts(printer *self, occ_expr *x, bool is_certain, map *seen) {
    if (x->count == 0 || x->kind == EXPR_INDEX || variable_for(self, x, false) ||
        map_get_pointer(&seen[is_certain], x))
        return;
    map_put_pointer(self->ctx, &seen[is_certain], x, x);
    bool is_vector = self->vector.index && depends_on(self, x, self->vector.index);
    if (!is_trivial(x) && !is_vector && is_available(self, x) &&
        (is_certain || !(x->flags & HAS_HAZARD))) {
        (void)simple_text(self, x);
        return;
    }
    if (x->kind == EXPR_REDUCE)
        hoist_parts(self, extent_of(x->operands[0]), is_certain, seen);
    for (int i = 0; i < x->count; i++) {
        bool may_be_skipped =
            i > 0 && (x->kind == EXPR_SELECT ||
                      (x->kind == EXPR_REDUCE && extent_of(x->operands[0])->low <= 0));
        hoist_parts(self, x->operands[i], is_certain && !may_be_skipped, seen);
    }
    if (x->kind == EXPR_SUM)
        hoist_row_start(self, x);
}

void hoist(printer *self, occ_expr *x, bool is_certain) {
    map seen[2] = {0};
    hoist_parts(self, x, is_certain, seen);
    map_free(self->ctx, &seen[0]);
    map_free(self->ctx, &seen[1]);
}

const char *enter_loop(printer *self, occ_expr *index) {
    int depth = self->loop_depth++;
    const char *name =
        depth < 3 ? format(self->ctx, "%c", "ijk"[depth]) : format(self->ctx, "i%d", depth);
    open_block(self);
    self->current->open_indices |= index_set(self, index);
    return declare(self, index, false, NULL, (code){name, BINDS_TIGHTEST}).text;
}

void leave_loop(printer *self, const char *head) {
    close_block_under(self, head);
    self->loop_depth--;
}

loop bounds_of(printer *self, loop range) {
    if (!range.end) {
        occ_expr *extent = extent_of(range.index);
        range.end = is_trivial(extent) ? scalar_text(self, extent) : simple_text(self, extent);
    }
    if (range.is_parallel)
        line(self, "#pragma omp for nowait");
    self->shares_a_loop |= range.is_parallel;
    return range;
}

const char *open_loop(printer *self, loop range) {
    range = bounds_of(self, range);
    const char *i = enter_loop(self, range.index);
    return format(self->ctx, "for (ptrdiff_t %s = %s; %s < %s; %s++)", i,
                  range.begin ? range.begin : "0", i, range.end, i);
}

/* Reductions of one kind that nest share one total, unless nesting keeps a float sum accurate. */
static bool continues_in(const occ_expr *outer, const occ_expr *inner) {
    return is_float_sum(outer) ? terms_per_iteration(outer) > 1
                               : inner->kind == EXPR_REDUCE && inner->op == outer->op;
}

void print_reduction_loops(printer *self, occ_expr *x, const char *total,
                           void (*accumulate)(printer *, occ_expr *, const char *)) {
    occ_expr *element = x->operands[1];
    hoist(self, element, extent_of(x->operands[0])->low > 0);
    const char *head = open_loop(self, (loop){.index = x->operands[0]});
    bool stands_alone = self->vector.index ? !depends_on(self, element, self->vector.index)
                                           : reduces_lanes(self, element);
    if (continues_in(x, element) && !stands_alone &&
        !variable_for(self, element, self->vector.index != NULL))
        print_reduction_loops(self, element, total, accumulate);
    else
        accumulate(self, x, total);
    leave_loop(self, head);
}

static void accumulate_scalar(printer *self, occ_expr *x, const char *total) {
    bool reads_once = occ_is_float(x->type) && (x->op == OCC_ADD || x->op == OCC_MUL);
    line(self, "%s;",
         accumulation(self, x, total,
                      (reads_once ? scalar_text : simple_text)(self, x->operands[1])));
}

enum { PARTIAL_SUMS = 8 };

static bool suits_partial_sums(printer *self, occ_expr *x) {
    const occ_target *target = self->file->owner->target;
    return x->type == OCC_DOUBLE && x->op == OCC_ADD && target->is_large &&
           !(x->operands[1]->flags & HAS_REDUCE) &&
           depends_on(self, x->operands[1], x->operands[0]) &&
           extent_of(x->operands[0])->estimate >= 4 * PARTIAL_SUMS &&
           prelude_shares(self->file->helpers, "VF_UNROLL");
}

/* No target has vectors of doubles, but C compilers make their own of sums that are kept apart. */
static code partial_sums_code(printer *self, occ_expr *x) {
    occ_expr *index = x->operands[0], *extent = extent_of(index);
    const char *end = bounds_of(self, (loop){.index = index}).end;
    const char *sums = new_variable_name(self), *first = new_variable_name(self);
    const char *lane = new_variable_name(self);
    line(self, "double %s[%d] = {0};", sums, PARTIAL_SUMS);
    open_block(self);
    line(self, "VF_UNROLL");
    const char *i = enter_loop(self, index);
    line(self, "const ptrdiff_t %s = %s + %s;", i, first, lane);
    accumulate_scalar(self, x, format(self->ctx, "%s[%s]", sums, lane));
    leave_loop(self,
               format(self->ctx, "for (int %1$s = 0; %1$s < %2$d; %1$s++)", lane, PARTIAL_SUMS));
    close_block_under(self, format(self->ctx,
                                   "for (ptrdiff_t %1$s = 0; %1$s <= %2$s - %3$d; %1$s += %3$d)",
                                   first, end, PARTIAL_SUMS));
    const char *total = new_variable_name(self);
    line(self, "double %s = 0;", total);
    if (!occ_is(occ_mod(extent, occ_like(extent, PARTIAL_SUMS)), 0)) {
        const char *begin = format(self->ctx, "(%1$s) / %2$d * %2$d", end, PARTIAL_SUMS);
        const char *head = open_loop(self, (loop){.index = index, .begin = begin, .end = end});
        accumulate_scalar(self, x, total);
        leave_loop(self, head);
    }
    for (int half = 0; half < PARTIAL_SUMS; half += 4)
        line(self, "%1$s += (%2$s[%3$d] + %2$s[%4$d]) + (%2$s[%5$d] + %2$s[%6$d]);", total, sums,
             half, half + 1, half + 2, half + 3);
    return declare(self, x, false, NULL, (code){total, BINDS_TIGHTEST});
}

code reduction_code(printer *self, occ_expr *x) {
    if (reduces_lanes(self, x))
        return lane_reduction_code(self, x);
    hoist(self, x->operands[1], extent_of(x->operands[0])->low > 0);
    if (suits_partial_sums(self, x))
        return partial_sums_code(self, x);
    const char *total = new_variable_name(self);
    line(self, "%s %s = %s;", facts_of(x->type)->computed, total,
         scalar_text(self, reduction_identity(x->op, x)));
    print_reduction_loops(self, x, total, accumulate_scalar);
    return declare(self, x, false, NULL, (code){total, BINDS_TIGHTEST});
}

static bool stores_vectors(printer *self, step *assignment, occ_expr *index) {
    occ_expr *slope, *rest;
    return !reads_own_result(self, assignment->expr) &&
           split_linear(assignment->target.at[0], index, &slope, &rest) && occ_is(slope, 1) &&
           !depends_on(self, rest, index) && suits_vectors(self, assignment->expr, index, false);
}

static void print_loops(printer *self, step *assignment, const loop ranges[], int depth) {
    if (depth == assignment->loop_count) {
        if (print_logic(self, assignment))
            return;
        const char *value = stored_text(self, assignment->expr);
        line(self, "%s = %s;",
             element_text(self, assignment->target.value, assignment->target.at[0]), value);
        return;
    }
    loop range = ranges[depth];
    if (range.index->kind != EXPR_INDEX) {
        print_loops(self, assignment, ranges, depth + 1);
        return;
    }
    if (depth == assignment->loop_count - 2 &&
        print_transpose(self, assignment, range, ranges[depth + 1]))
        return;
    bool is_certain = true;
    for (int i = depth; i < assignment->loop_count; i++)
        is_certain = is_certain && ranges[i].is_never_empty;
    for (int i = depth + 1; i < assignment->loop_count; i++)
        if (!ranges[i].end)
            hoist(self, extent_of(ranges[i].index), is_certain);
    hoist(self, assignment->expr, is_certain);
    hoist(self, assignment->target.at[0], is_certain);
    int last = assignment->loop_count - 1;
    if (self->file->owner->stream.stride && depth == (last > 0 ? last - 1 : 0) && !range.begin &&
        !range.is_parallel && assignment->expr->flags & HAS_REDUCE &&
        stores_vectors(self, assignment, ranges[last].index) && print_in_tiles(self, assignment))
        return;
    if (depth == last && stores_vectors(self, assignment, range.index)) {
        print_vector_loop(self, range, print_vector_store, assignment);
        return;
    }
    const char *head = open_loop(self, range);
    print_loops(self, assignment, ranges, depth + 1);
    leave_loop(self, head);
}

void print_assignment(printer *self, step *assignment, const loop *given) {
    loop ranges[OCC_MAX_RANK] = {0};
    occ_expr *is_empty = bool_expr(self->file->owner, false);
    unsigned flags = assignment->expr->flags | assignment->target.at[0]->flags;
    for (int i = 0; i < assignment->loop_count; i++) {
        occ_expr *extent = extent_of(assignment->loops[i]);
        bool is_guarded = !given && !(extent->flags & HAS_INDEX) && flags & HAS_HAZARD;
        ranges[i] = given ? given[i] : (loop){.index = assignment->loops[i]};
        ranges[i].is_never_empty = given || is_guarded || extent->low > 0;
        if (is_guarded)
            is_empty = occ_or(is_empty, occ_less(extent, occ_like(extent, 1)));
    }
    self->can_fail = flags & HAS_CHECK;
    ranges[0].is_parallel = !given && suits_threads(assignment);
    count_uses(self, assignment->expr);
    count_uses(self, assignment->target.at[0]);
    /* What is hoisted may rely on there being something to do. */
    if (!occ_is(is_empty, 0)) {
        line(self, "if (%s)", scalar_text(self, is_empty));
        line(self, self->can_fail ? "    return %s_OK;" : "    return;", self->file->macro_prefix);
    }
    print_loops(self, assignment, ranges, 0);
}
