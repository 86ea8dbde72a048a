/* Float formulas printed with the target's vector functions. One loop's turns become the lanes;
 * whatever does not depend on that loop stays scalar. Small integers travel as floats. */
#include <math.h>

#include "emit/printer.h"

/* Fewer turns than this are not worth a vector, or adding up its lanes. */
enum { FEWEST_LANES = 3, FEWEST_TO_REDUCE = 8 };

static const char *function_for(printer *self, const occ_expr *x) {
    const char *family = x->operands[0]->type == OCC_BOOL ? "vm" : "vf";
    if ((x->op == OCC_MIN || x->op == OCC_MAX) && x->operands[1]->kind == EXPR_CONSTANT)
        return x->op == OCC_MIN ? "vf_at_most" : "vf_at_least";
    if (x->op == OCC_TANH && x->program->stream.stride &&
        prelude_shares(self->file->helpers, "vf_tanh_soon"))
        return "vf_tanh_soon";
    return format(self->ctx, "%s_%s", family, facts_of_op(x->op)->name);
}

/* How far a load moves from lane to lane, or NULL if not evenly. */
static occ_expr *lane_stride(printer *self, const occ_expr *load, occ_expr *index) {
    occ_expr *slope, *rest;
    bool is_even = split_linear(load->operands[0], index, &slope, &rest) &&
                   !depends_on(self, slope, index) && !depends_on(self, rest, index);
    return is_even ? slope : NULL;
}

static bool is_byte(occ_type type) {
    return type == OCC_INT8 || type == OCC_UINT8;
}

static bool fits_float_lanes(const occ_expr *x) {
    enum { EXACT = 1 << 24 };
    if (x->type == OCC_SIZE && x->kind == EXPR_REDUCE) /* an extreme is one of the elements */
        return (x->op == OCC_MIN || x->op == OCC_MAX) && extent_of(x->operands[0])->low > 0 &&
               fits_float_lanes(x->operands[1]);
    bool is_exact =
        x->type == OCC_SIZE || ((is_byte(x->type) || x->type == OCC_INT32) && x->is_exact);
    bool is_small = is_exact && x->low > -EXACT && x->high < EXACT;
    return x->type == OCC_FLOAT || (is_small && x->program->target->is_large);
}

/* Of a float: whether it is a whole number, an infinity or NaN. */
static bool is_whole(const occ_expr *x, int depth) {
    if (x->kind == EXPR_CONSTANT)
        return x->constant.real == floor(x->constant.real);
    if (x->kind == EXPR_CAST)
        return !occ_is_float(x->operands[0]->type);
    if (is_op(x, OCC_ADD) || is_op(x, OCC_MIN) || is_op(x, OCC_MAX))
        return depth > 0 && is_whole(x->operands[1], depth - 1) &&
               is_whole(x->operands[0], depth - 1);
    return is_op(x, OCC_ROUND) || is_op(x, OCC_FLOOR) || is_op(x, OCC_CEIL);
}

/* Whether `x` is clamped to the range of `type`, so that a cast neither wraps nor rounds. */
static bool is_code(const occ_expr *x, occ_type type) {
    double low, high, least = type == OCC_INT8 ? INT8_MIN : 0;
    return is_byte(type) && is_op(x, OCC_MIN) && is_op(x->operands[0], OCC_MAX) &&
           occ_known_real(x->operands[1], &high) && high <= least + UINT8_MAX && high >= least &&
           occ_known_real(x->operands[0]->operands[1], &low) && low >= least && is_whole(x, 4);
}

/* Of a type that vectors widen to float as they load it. */
static bool is_adjacent_narrow(printer *self, const occ_expr *x, occ_expr *index) {
    occ_expr *stride = x->kind == EXPR_ELEMENT ? lane_stride(self, x, index) : NULL;
    return stride && occ_is(stride, 1) &&
           (is_byte(x->type) || x->type == OCC_INT32 || x->type == OCC_FLOAT16) &&
           prelude_shares(self->file->helpers, "vf_of_integers");
}

static bool rounds_to_half(const occ_expr *cast) {
    const occ_expr *half = cast->operands[0];
    return cast->type == OCC_FLOAT && half->type == OCC_FLOAT16 && half->kind == EXPR_CAST &&
           half->operands[0]->type == OCC_FLOAT && cast->program->target->is_large;
}

/* A product of integers could come out as -0. */
static bool suits_integers(const occ_expr *x) {
    return x->op == OCC_ADD || x->op == OCC_SUB || x->op == OCC_MIN || x->op == OCC_MAX;
}

typedef struct {
    occ_expr *index;
    map accepted[2];
    int parts;
    bool calls_library; /* as scalar code */
} trial;

static bool accepts(printer *self, trial *state, occ_expr *x, bool needs_adjacent);

static bool accepts_part(printer *self, trial *state, occ_expr *x, bool needs_adjacent) {
    occ_expr *const *in = x->operands, *stride;
    switch (x->kind) {
    case EXPR_ELEMENT:
        stride = lane_stride(self, x, state->index);
        return x->type == OCC_FLOAT ? stride && (!needs_adjacent || stride->high <= 1)
                                    : is_adjacent_narrow(self, x, state->index);
    case EXPR_CAST:
        if (x->type == OCC_FLOAT && is_adjacent_narrow(self, in[0], state->index))
            return true;
        if (rounds_to_half(x))
            return accepts(self, state, in[0]->operands[0], needs_adjacent);
        if (x->type == OCC_BOOL || x->type == OCC_SIZE || in[0]->type == OCC_BOOL ||
            (in[0]->type == OCC_FLOAT && !is_code(in[0], x->type)))
            return false;
        break;
    case EXPR_REDUCE:
        return (x->type == OCC_FLOAT || x->op == OCC_MIN || x->op == OCC_MAX) &&
               !depends_on(self, extent_of(in[0]), state->index) &&
               accepts(self, state, in[1],
                       needs_adjacent || extent_of(in[0])->estimate >= FEWEST_TO_REDUCE);
    case EXPR_SELECT: /* where lanes differ, both sides are evaluated */
        if (depends_on(self, in[0], state->index) && (in[1]->flags | in[2]->flags) & HAS_HAZARD)
            return false;
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
        if ((occ_is_integer(x->type) && !suits_integers(x)) ||
            !prelude_shares(self->file->helpers, function_for(self, x)))
            return false;
        break;
    default: return false;
    }
    for (int i = 0; i < x->count; i++)
        if (!accepts(self, state, in[i], needs_adjacent))
            return false;
    return true;
}

static bool accepts(printer *self, trial *state, occ_expr *x, bool needs_adjacent) {
    if (!fits_float_lanes(x) && x->type != OCC_BOOL)
        return false;
    if (!depends_on(self, x, state->index) || map_get_pointer(&state->accepted[needs_adjacent], x))
        return true;
    map_put_pointer(self->ctx, &state->accepted[needs_adjacent], x, x);
    state->parts++;
    state->calls_library |= x->kind == EXPR_UNARY && x->op >= OCC_EXP && !own_function(self, x);
    return accepts_part(self, state, x, needs_adjacent);
}

/* Portable vectors only pay in place of calls of <math.h>, which compilers do not vectorise. Each
 * part takes stack in an unoptimised build, so long formulas stay scalar. */
static bool repays_portable_vectors(const trial *state) {
    enum { MOST_PARTS = 16, FEWEST_TURNS = 16 };
    return state->calls_library && state->parts <= MOST_PARTS &&
           extent_of(state->index)->estimate >= FEWEST_TURNS;
}

/* For a cast that can be left to the store, the function that does both; or else NULL. */
static const char *converting_store(printer *self, const occ_expr *x) {
    if (x->kind != EXPR_CAST ||
        x->operands[0]->type != (x->type == OCC_INT64 ? OCC_SIZE : OCC_FLOAT))
        return NULL;
    const char *function = format(self->ctx, "vf_store_%s_n", occ_type_name(x->type));
    return prelude_shares(self->file->helpers, function) ? function : NULL;
}

bool suits_vectors(printer *self, occ_expr *x, occ_expr *index, bool is_reduction) {
    const occ_target *target = self->file->owner->target;
    bool is_converted = !is_reduction && converting_store(self, x);
    x = is_converted ? x->operands[0] : x;
    if (target->lanes < 2 ||
        (x->type != OCC_FLOAT && !is_converted && (is_reduction || !is_byte(x->type))) ||
        extent_of(index)->estimate < (is_reduction ? FEWEST_TO_REDUCE : FEWEST_LANES))
        return false;
    trial state = {.index = index};
    bool suits = accepts(self, &state, x, is_reduction);
    map_free(self->ctx, &state.accepted[0]);
    map_free(self->ctx, &state.accepted[1]);
    return suits && (target->vector_formulas || (!is_reduction && repays_portable_vectors(&state)));
}

static code load_code(printer *self, occ_expr *x) {
    occ_expr *stride = lane_stride(self, x, self->vector.index);
    const char *address = address_text(self, x->value, x->operands[0]), *count = self->vector.count;
    if (x->type == OCC_FLOAT16)
        return make_code(self, BINDS_TIGHTEST, "vf_load_halves_n(%s, %s)", address,
                         count ? count : "VF_LANES");
    if (x->type != OCC_FLOAT)
        return make_code(self, BINDS_TIGHTEST, "vf_of_integers(vi_load%s%s_n(%s, %s))",
                         is_byte(x->type) ? "_" : "",
                         is_byte(x->type) ? occ_type_name(x->type) : "", address,
                         count ? count : "VF_LANES");
    if (!occ_is(stride, 1))
        return make_code(self, BINDS_TIGHTEST, "vf_gather(%s, %s, %s)", address,
                         scalar_text(self, stride), count ? count : "VF_LANES");
    return count ? make_code(self, BINDS_TIGHTEST, "vf_load_n(%s, %s)", address, count)
                 : make_code(self, BINDS_TIGHTEST, "vf_load(%s)", address);
}

static code call_code(printer *self, const char *function, const occ_expr *x) {
    const char *call = format(self->ctx, "%s(", function);
    for (int i = 0; i < x->count; i++)
        call = format(self->ctx, "%s%s%s", call, i ? ", " : "",
                      vector_code(self, x->operands[i]).text);
    return make_code(self, BINDS_TIGHTEST, "%s)", call);
}

/* vf_max and vf_min look for a NaN in their first operand, which must not hold up the total. */
static void print_accumulation(printer *self, const occ_expr *x, const char *total,
                               const char *next) {
    bool is_extreme = x->op == OCC_MIN || x->op == OCC_MAX;
    line(self, "%s = vf_%s(%s, %s);", total, facts_of_op(x->op)->name, is_extreme ? next : total,
         is_extreme ? total : next);
}

static void accumulate(printer *self, occ_expr *x, const char *total) {
    print_accumulation(self, x, total, vector_code(self, x->operands[1]).text);
}

static const char *start_total(printer *self, occ_expr *x) {
    hoist(self, x->operands[1], extent_of(x->operands[0])->low > 0);
    const char *total = new_variable_name(self);
    const char *identity = x->type != OCC_SIZE ? scalar_text(self, reduction_identity(x->op, x))
                           : x->op == OCC_MIN  ? "INFINITY"
                                               : "-INFINITY";
    line(self, "vf %s = vf_splat(%s);", total, identity);
    return total;
}

/* Works out, before a reduction's loop, the reductions within it that do not depend on it. */
static void hoist_reductions(printer *self, occ_expr *x, map *seen) {
    if (!(x->flags & HAS_REDUCE) || !depends_on(self, x, self->vector.index) ||
        map_get_pointer(seen, x))
        return;
    map_put_pointer(self->ctx, seen, x, x);
    if (x->kind == EXPR_REDUCE && is_available(self, x) && !(x->flags & HAS_HAZARD))
        (void)vector_code(self, x);
    else
        for (int i = 0; i < x->count; i++)
            hoist_reductions(self, x->operands[i], seen);
}

static code fresh_code(printer *self, occ_expr *x, const char *c_type) {
    occ_expr *const *in = x->operands;
    const char *total;
    switch (x->kind) {
    case EXPR_ELEMENT: return load_code(self, x);
    case EXPR_CAST:
        if (rounds_to_half(x))
            return call_code(self, "vf_round_to_half", in[0]);
        return in[0]->type == OCC_FLOAT ? call_code(self, "vf_as_integer", x)
                                        : vector_code(self, in[0]);
    case EXPR_REDUCE:
        hoist_reductions(self, in[1], &(map){0});
        print_reduction_loops(self, x, total = start_total(self, x), accumulate);
        return declare(self, x, true, NULL, (code){total, BINDS_TIGHTEST});
    case EXPR_SELECT:
        if (!depends_on(self, in[0], self->vector.index))
            return lazy_choice(self, x, c_type, vector_code);
        if (x->type != OCC_BOOL)
            return call_code(self, "vf_select", x);
        return vector_code(self, occ_or(occ_and(in[0], in[1]), occ_and(occ_not(in[0]), in[2])));
    default: return call_code(self, function_for(self, x), x);
    }
}

code vector_code(printer *self, occ_expr *x) {
    const char *c_type = x->type == OCC_BOOL ? "vm" : "vf", *name = variable_for(self, x, true);
    if (!depends_on(self, x, self->vector.index))
        return make_code(self, BINDS_TIGHTEST, "%s_splat(%s)", c_type, scalar_text(self, x));
    if (name)
        return (code){name, BINDS_TIGHTEST};
    code value = fresh_code(self, x, c_type);
    return is_shared(self, x) && !variable_for(self, x, true)
               ? declare(self, x, true, c_type, value)
               : value;
}

void print_vector_loop(printer *self, loop range, void (*body)(printer *, void *), void *argument) {
    int width = self->file->lanes;
    occ_expr *extent = extent_of(range.index);
    bool has_whole = range.begin || extent->high >= width;
    bool has_rest = range.begin || !occ_is(occ_mod(extent, occ_like(extent, width)), 0);
    range.is_parallel = range.is_parallel && has_whole;
    range = bounds_of(self, range);
    lanes outside = self->vector;
    if (has_whole) {
        const char *i = enter_loop(self, range.index);
        self->vector = (lanes){range.index, NULL};
        body(self, argument);
        leave_loop(self,
                   format(self->ctx, "for (ptrdiff_t %s = %s; %s <= %s - VF_LANES; %s += VF_LANES)",
                          i, range.begin ? range.begin : "0", i, range.end, i));
    }
    if (has_rest) {
        bool is_fixed = !range.begin && extent->kind == EXPR_CONSTANT;
        const char *count = is_fixed ? format(self->ctx, "%d", (int)(extent->low % width))
                                     : new_variable_name(self);
        if (!is_fixed)
            line(self, "const ptrdiff_t %s = %s %% VF_LANES;", count,
                 range.turns ? range.turns
                             : operand(self->ctx, scalar_code(self, extent), BINDS_PRODUCT));
        if (range.is_parallel)
            line(self, "#pragma omp single nowait");
        const char *i = enter_loop(self, range.index);
        if (is_fixed)
            line(self, "const ptrdiff_t %s = %lld;", i,
                 (long long)(extent->low - extent->low % width));
        else
            line(self, "const ptrdiff_t %s = %s - %s;", i, range.end, count);
        self->vector = (lanes){range.index, count};
        body(self, argument);
        leave_loop(self, is_fixed ? "" : format(self->ctx, "if (%s > 0)", count));
    }
    self->vector = outside;
}

/* A cast that is stored at once need not turn -0 into 0, as vf_as_integer does. */
static code stored_code(printer *self, occ_expr *x) {
    if (converting_store(self, x))
        return vector_code(self, x->operands[0]);
    bool rounds = is_byte(x->type) && x->kind == EXPR_CAST && x->operands[0]->type == OCC_FLOAT &&
                  depends_on(self, x, self->vector.index);
    return rounds ? call_code(self, "vf_without_nan", x) : vector_code(self, x);
}

void print_vector_store(printer *self, void *assignment) {
    const step *store = assignment;
    const char *converting = converting_store(self, store->expr);
    const char *value = stored_code(self, store->expr).text;
    const char *address = address_text(self, store->target.value, store->target.at[0]);
    if (converting)
        line(self, "%s(%s, %s, %s);", converting, address, value,
             self->vector.count ? self->vector.count : "VF_LANES");
    else if (is_byte(store->expr->type))
        line(self, "vi_store_bytes_n(%s, vi_nearest(%s), %s);", address, value,
             self->vector.count ? self->vector.count : "VF_LANES");
    else if (self->vector.count)
        line(self, "vf_store_n(%s, %s, %s);", address, value, self->vector.count);
    else
        line(self, "vf_store(%s, %s);", address, value);
}

typedef struct {
    occ_expr *reduction;
    const char *total;
} lane_reduction;

static void accumulate_lanes(printer *self, void *argument) {
    const lane_reduction *each = argument;
    occ_expr *x = each->reduction;
    const char *next = vector_code(self, x->operands[1]).text;
    if (self->vector.count)
        next = format(self->ctx, "vf_select(vm_first(%s), %s, vf_splat(%s))", self->vector.count,
                      next, scalar_text(self, reduction_identity(x->op, x)));
    print_accumulation(self, x, each->total, next);
}

bool reduces_lanes(printer *self, occ_expr *x) {
    return x->kind == EXPR_REDUCE && x->op != OCC_MUL &&
           depends_on(self, x->operands[1], x->operands[0]) &&
           suits_vectors(self, x->operands[1], x->operands[0], true);
}

code lane_reduction_code(printer *self, occ_expr *x) {
    lane_reduction each = {x, start_total(self, x)};
    print_vector_loop(self, (loop){.index = x->operands[0]}, accumulate_lanes, &each);
    const char *across = x->op == OCC_ADD   ? "vf_sum"
                         : x->op == OCC_MAX ? "vf_largest"
                                            : "vf_smallest";
    return declare(self, x, false, "float",
                   make_code(self, BINDS_TIGHTEST, "%s(%s)", across, each.total));
}
