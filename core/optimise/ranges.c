/* Which part of an operand a part of a formula reads, as its indices tell. */
#include <onnxcc/memory.h>

#include "optimise/passes.h"

enum { DEEPEST_FORMULA = 8, MOST_ONE_BY_ONE = 64 };

typedef struct {
    const occ_value *source;
    int axis;
    occ_range read;
    occ_value *part; /* NULL, or what to read in place of the source */
    int64_t part_first;
    bool is_lost; /* in a value between the two that has to be stored */
} trace;

static bool follows_from(const occ_value *x, const occ_value *source, int depth) {
    if (current_version(x) == source)
        return true;
    if (x->is_constant || x->writers.count == 0 || depth == DEEPEST_FORMULA ||
        (source->writers.count > 0 &&
         x->writers.at[0]->rank_in_order < source->writers.at[0]->rank_in_order))
        return false;
    value_list operands = {0};
    EACH (writer, x->writers)
        add_read(*writer, &operands);
    EACH (operand, operands)
        if (*operand != x && follows_from(*operand, source, depth + 1))
            return true;
    return false;
}

static occ_expr *see_source(rewriter *with, occ_expr *load) {
    trace *self = with->state;
    occ_expr *index[OCC_MAX_RANK];
    for (int axis = 0; axis < load->count; axis++)
        index[axis] = rewrite(with, load->operands[axis]);
    occ_expr *along = index[self->axis];
    int64_t last = self->source->dims[self->axis]->low - 1;
    int64_t low = along->low > 0 ? along->low : 0, high = along->high < last ? along->high : last;
    if (low <= high) {
        self->read.first = low < self->read.first ? low : self->read.first;
        self->read.end = high >= self->read.end ? high + 1 : self->read.end;
    }
    if (!self->part)
        return load;
    index[self->axis] = occ_plus(along, -self->part_first);
    return load_at(self->part, index);
}

static occ_expr *element_of(trace *self, const occ_value *y, occ_expr *const index[]);

static occ_expr *see_load(rewriter *with, occ_expr *x) {
    trace *self = with->state;
    if (x->kind != EXPR_LOAD || !follows_from(x->value, self->source, 0))
        return NULL;
    if (current_version(x->value) == self->source)
        return see_source(with, x);
    const step *formula = x->value->formula;
    if (!formula || x->value->is_snapshot || formula->expr->flags & (HAS_REDUCE | HAS_CHECK)) {
        self->is_lost = true;
        return x;
    }
    return element_of(self, x->value, x->operands);
}

static occ_expr *element_of(trace *self, const occ_value *y, occ_expr *const index[]) {
    occ_expr *element = substitute(y->formula->expr, y->rank, y->formula->target.at, index);
    return rewrite(&(rewriter){see_load, HAS_LOAD, self, 0}, element);
}

/* Gives the element at `*at`, which counts from the start of `wanted`. */
static occ_expr *trace_part(trace *self, occ_value *y, occ_range wanted, occ_index *at) {
    occ_node *node = y->producer;
    *at = occ_index_over(
        node, occ_with(occ_shape_of(y), self->axis, occ_size(node, wanted.end - wanted.first)));
    return element_of(self, y,
                      occ_with(*at, self->axis, occ_plus(at->at[self->axis], wanted.first)).at);
}

bool occ_range_read(occ_value *y, occ_value *x, int axis, occ_range wanted, occ_range *read) {
    trace self = {.source = current_version(x), .axis = axis, .read = {INT64_MAX, 0}};
    if (!y->formula || !y->producer || axis >= y->rank || axis >= x->rank ||
        !occ_known_int(x->dims[axis], NULL))
        return false;
    /* A single index folds to a number, even where it is wrapped or reflected. */
    int64_t length = wanted.end - wanted.first, each = length <= MOST_ONE_BY_ONE ? 1 : length;
    for (int64_t first = wanted.first; first < wanted.end; first += each)
        (void)trace_part(&self, y, (occ_range){first, first + each}, &(occ_index){0});
    *read = self.read.first < self.read.end ? self.read : (occ_range){0, 1};
    return !self.is_lost;
}

occ_value *occ_formula_on_part(occ_node *node, occ_value *y, occ_value *x, int axis,
                               occ_range wanted, occ_value *part, int64_t part_first) {
    trace self = {
        .source = current_version(x), .axis = axis, .part = part, .part_first = part_first};
    occ_index at;
    occ_expr *element = trace_part(&self, y, wanted, &at);
    return occ_formula(node, at, element);
}
