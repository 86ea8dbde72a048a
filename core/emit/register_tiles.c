/* A formula with sums, such as a small layer of a stream, printed a tile of rows and vectors at a
 * time. The tile's totals stay in registers, and share what they load. */
#include <string.h>

#include "emit/printer.h"

/* So many independent totals keep the multipliers of a CPU busy. */
enum { ENOUGH_TOTALS = 8, MOST_UNROLLED_TERMS = 64 };

typedef struct {
    step *assignment;
    occ_expr *row, *column; /* the row is NULL if there is no such loop */
    expr_list sums;
    int most_totals;
    /* Of the tile that is being printed. */
    int rows, vectors;
    const char *first_row, *first_column, *lanes; /* the last is NULL for whole vectors */
} tiling;

static void find_sums(printer *self, tiling *tile, occ_expr *x, map *seen) {
    if (!(x->flags & HAS_REDUCE) || !depends_on(self, x, tile->column) || map_get_pointer(seen, x))
        return;
    map_put_pointer(self->ctx, seen, x, x);
    if (is_float_sum(x) && extent_of(x->operands[0])->kind == EXPR_CONSTANT)
        PUSH(self->ctx, tile->sums, x);
    else if (x->kind != EXPR_REDUCE && !(x->kind == EXPR_SELECT && x->flags & HAS_HAZARD))
        for (int i = 0; i < x->count; i++)
            find_sums(self, tile, x->operands[i], seen);
}

/* A loop of `count` turns that gives `index` the values first, first + step, ... */
typedef struct {
    const char *head;
    const char *turn; /* NULL if there is only one */
} short_loop;

static short_loop enter_turns(printer *self, occ_expr *index, const char *first, int count,
                              const char *step, bool is_unrolled, occ_expr *user) {
    short_loop made = {"", count > 1 ? new_variable_name(self) : NULL};
    if (made.turn && is_unrolled)
        line(self, "VF_UNROLL");
    if (made.turn)
        made.head =
            format(self->ctx, "for (ptrdiff_t %1$s = 0; %1$s < %2$d; %1$s++)", made.turn, count);
    const char *name = enter_loop(self, index);
    if (made.turn && !strcmp(first, "0"))
        line(self, "const ptrdiff_t %s = %s%s;", name, made.turn, step);
    else if (made.turn)
        line(self, "const ptrdiff_t %s = %s + %s%s;", name, first, made.turn, step);
    else
        line(self, "const ptrdiff_t %s = %s;", name, first);
    if (user && !depends_on(self, user, index))
        line(self, "(void)%s;", name);
    return made;
}

typedef struct {
    short_loop rows, vectors;
    const char *place; /* among the totals */
} tile_loops;

static const char *next_place(printer *self, const char *place, short_loop inner, int count) {
    if (!inner.turn || !place)
        return inner.turn ? inner.turn : place;
    return format(self->ctx, strchr(place, ' ') ? "(%s) * %d + %s" : "%s * %d + %s", place, count,
                  inner.turn);
}

static tile_loops enter_tile(printer *self, const tiling *tile, const char *place, bool is_unrolled,
                             occ_expr *user) {
    tile_loops made = {0};
    if (tile->row)
        made.rows =
            enter_turns(self, tile->row, tile->first_row, tile->rows, "", is_unrolled, user);
    made.vectors = enter_turns(self, tile->column, tile->first_column, tile->vectors, " * VF_LANES",
                               is_unrolled, user);
    place = next_place(self, next_place(self, place, made.rows, tile->rows), made.vectors,
                       tile->vectors);
    made.place = place ? place : "0";
    self->vector = (lanes){tile->column, tile->lanes};
    return made;
}

static void leave_tile(printer *self, const tiling *tile, tile_loops loops) {
    self->vector = (lanes){0};
    leave_loop(self, loops.vectors.head);
    if (tile->row)
        leave_loop(self, loops.rows.head);
}

static bool continues(const occ_expr *sum) {
    const occ_expr *inner = sum->operands[1];
    return is_float_sum(inner) && extent_of(inner->operands[0])->kind == EXPR_CONSTANT;
}

static void print_terms(printer *self, const tiling *tile, occ_expr *term, const char *totals,
                        const char *part) {
    tile_loops loops = enter_tile(self, tile, part, true, term);
    const char *total = format(self->ctx, "%s[%s]", totals, loops.place);
    if (is_op(term, OCC_MUL)) {
        const char *left = vector_code(self, term->operands[0]).text;
        const char *right = vector_code(self, term->operands[1]).text;
        line(self, "%1$s = vf_fma(%2$s, %3$s, %1$s);", total, left, right);
    } else {
        line(self, "%1$s = vf_add(%1$s, %2$s);", total, vector_code(self, term).text);
    }
    leave_tile(self, tile, loops);
}

/* The innermost sum deals its terms out to `parts` totals, so that none waits for the one before.
 */
static void print_sum_loops(printer *self, const tiling *tile, occ_expr *sum, const char *totals,
                            int parts, bool is_unrolled) {
    occ_expr *index = sum->operands[0], *term = sum->operands[1];
    hoist(self, term, true);
    if (is_unrolled)
        line(self, "VF_UNROLL");
    if (continues(sum) || parts == 1) {
        const char *head = open_loop(self, (loop){.index = index});
        if (continues(sum)) {
            print_sum_loops(self, tile, term, totals, parts, is_unrolled);
        } else {
            hoist(self, term, true);
            print_terms(self, tile, term, totals, NULL);
        }
        leave_loop(self, head);
        return;
    }
    const char *first = new_variable_name(self);
    open_block(self);
    short_loop part = enter_turns(self, index, first, parts, "", true, term);
    print_terms(self, tile, term, totals, part.turn);
    leave_loop(self, part.head);
    close_block_under(self,
                      format(self->ctx, "for (ptrdiff_t %1$s = 0; %1$s < %2$lld; %1$s += %3$d)",
                             first, (long long)extent_of(index)->low, parts));
}

static void print_for_each_total(printer *self, int count, const char *statement) {
    line(self, "VF_UNROLL");
    line(self, "for (int total = 0; total < %d; total++)", count);
    line(self, "    %s", statement);
}

/* Gives the array of its totals. One that a real loop goes through is a copy, or compilers would
 * keep the totals in memory all along. */
static const char *print_sum(printer *self, const tiling *tile, occ_expr *sum, bool needs_copy) {
    int count = tile->rows * tile->vectors, parts = 1;
    double terms = (double)count * (double)extent_of(sum->operands[0])->low;
    const occ_expr *innermost = sum;
    while (continues(innermost))
        terms *= (double)extent_of((innermost = innermost->operands[1])->operands[0])->low;
    while (2 * parts * count <= ENOUGH_TOTALS && 4 * parts * count <= terms &&
           extent_of(innermost->operands[0])->low % (2 * (int64_t)parts) == 0)
        parts *= 2;

    const char *totals = new_variable_name(self);
    line(self, "vf %s[%d];", totals, parts * count);
    print_for_each_total(self, parts * count,
                         format(self->ctx, "%s[total] = vf_splat(0.0f);", totals));
    print_sum_loops(self, tile, sum, totals, parts, terms <= MOST_UNROLLED_TERMS);
    for (int half = parts * count / 2; half >= count; half /= 2)
        print_for_each_total(self, half,
                             format(self->ctx,
                                    "%1$s[total] = vf_add(%1$s[total], %1$s[total + %2$d]);",
                                    totals, half));
    if (!needs_copy)
        return totals;
    const char *copy = new_variable_name(self);
    line(self, "vf %s[%d];", copy, count);
    print_for_each_total(self, count, format(self->ctx, "%s[total] = %s[total];", copy, totals));
    return copy;
}

static bool see_function(visitor *self, occ_expr *x) {
    *(bool *)self->state |= x->kind == EXPR_UNARY && x->op >= OCC_EXP;
    return x->flags & HAS_LOAD;
}

static void print_tile(printer *self, tiling *tile) {
    enum { MOST_COPIES = 2 }; /* of a function such as tanh, which is long */
    bool has_function = false;
    visit(&(visitor){see_function, &has_function, 0}, tile->assignment->expr);
    bool is_unrolled = !has_function || tile->rows * tile->vectors <= MOST_COPIES;
    const char **totals = NEW_ARRAY(self->ctx, const char *, tile->sums.count);
    for (size_t i = 0; i < tile->sums.count; i++)
        totals[i] = print_sum(self, tile, tile->sums.at[i], !is_unrolled);
    tile_loops loops = enter_tile(self, tile, NULL, is_unrolled, NULL);
    for (size_t i = 0; i < tile->sums.count; i++)
        declare(self, tile->sums.at[i], true, NULL,
                make_code(self, BINDS_TIGHTEST, "%s[%s]", totals[i], loops.place));
    print_vector_store(self, tile->assignment);
    leave_tile(self, tile, loops);
}

/* The size of the fewest equal shares of `count`, none above `most`. */
static int even_share(int64_t count, int most) {
    int64_t shares = (count + most - 1) / most;
    return shares ? (int)((count + shares - 1) / shares) : 1;
}

/* Prints `body` for each `step` from `begin` that fits before `end`, with its start in `*first`. */
static void print_steps(printer *self, tiling *tile, const char **first, occ_expr *begin,
                        occ_expr *end, int step, void (*body)(printer *, tiling *)) {
    occ_expr *room = occ_sub(end, begin);
    if (room->high < step)
        return;
    if (room->kind == EXPR_CONSTANT && room->low < 2 * (int64_t)step) {
        *first = simple_text(self, begin);
        body(self, tile);
        return;
    }
    const char *from = simple_text(self, begin), *last = simple_text(self, occ_plus(end, -step));
    const char *name = *first = new_variable_name(self);
    open_block(self);
    body(self, tile);
    close_block_under(self,
                      format(self->ctx, "for (ptrdiff_t %1$s = %2$s; %1$s <= %3$s; %1$s += %4$d)",
                             name, from, last, step));
}

static occ_expr *rounded_down(occ_expr *size, int step) {
    return occ_sub(size, occ_mod(size, occ_like(size, step)));
}

static void print_rows(printer *self, tiling *tile) {
    occ_expr *count = tile->row ? extent_of(tile->row) : size_expr(self->file->owner, 1);
    int most = tile->most_totals / tile->vectors;
    int rows = tile->rows = even_share(count->high, most < ENOUGH_TOTALS ? most : ENOUGH_TOTALS);
    print_steps(self, tile, &tile->first_row, occ_like(count, 0), count, rows, print_tile);
    tile->rows = count->kind == EXPR_CONSTANT && count->low % rows ? (int)(count->low % rows) : 1;
    print_steps(self, tile, &tile->first_row, rounded_down(count, rows), count, tile->rows,
                print_tile);
}

static void print_columns(printer *self, tiling *tile) {
    int width = self->file->lanes;
    occ_expr *count = extent_of(tile->column), *whole = rounded_down(count, width);
    int64_t rows = tile->row ? extent_of(tile->row)->high : 1;
    int most = rows > 2 ? tile->most_totals / 4 : tile->most_totals / (int)rows;
    int vectors = tile->vectors =
        even_share(count->high / width, most < ENOUGH_TOTALS ? most : ENOUGH_TOTALS);
    print_steps(self, tile, &tile->first_column, occ_like(count, 0), count, vectors * width,
                print_rows);
    int64_t left = count->kind == EXPR_CONSTANT ? count->low / width % vectors : 0;
    tile->vectors = left ? (int)left : 1;
    if (vectors > 1)
        print_steps(self, tile, &tile->first_column, rounded_down(count, vectors * width), whole,
                    tile->vectors * width, print_rows);
    occ_expr *rest = occ_sub(count, whole);
    if (occ_is(rest, 0))
        return;
    tile->vectors = 1;
    tile->lanes = simple_text(self, rest);
    tile->first_column = simple_text(self, whole);
    open_block(self);
    print_rows(self, tile);
    close_block_under(
        self, rest->kind == EXPR_CONSTANT ? "" : format(self->ctx, "if (%s > 0)", tile->lanes));
}

bool print_in_tiles(printer *self, step *assignment) {
    const emitter *file = self->file;
    const occ_target *target = file->owner->target;
    int last = assignment->loop_count - 1;
    /* Of a file for several CPUs, only the widest vectors are sure of the most registers. */
    int registers = file->lanes < target->lanes ? 16 : target->registers;
    tiling tile = {.assignment = assignment,
                   .row = last > 0 ? assignment->loops[last - 1] : NULL,
                   .column = assignment->loops[last],
                   .most_totals = registers / 2};
    if (!target->vector_formulas || registers < 2 * ENOUGH_TOTALS ||
        extent_of(tile.column)->flags & HAS_INDEX || (tile.row && tile.row->kind != EXPR_INDEX) ||
        !prelude_shares(file->helpers, "vf_fma") || !prelude_shares(file->helpers, "VF_UNROLL"))
        return false;
    find_sums(self, &tile, assignment->expr, &(map){0});
    if (tile.sums.count > 0)
        print_columns(self, &tile);
    return tile.sums.count > 0;
}
