/* A vocoder's convolutions lengthen a short signal many times over. They run in a loop, on a band
 * of it at a time, so that the long tensors between them stay in cache and never exist whole. Each
 * band has margins, which are computed as if the signal ended there, and then dropped. */
#include <math.h>

#include "lower.h"

enum {
    TIME = 2,
    MOST_NODES = 512,
    BAND_BYTES = 1 << 20,   /* of the largest tensor, so that a few of them fit L2 and L3 */
    LEAST_GROWTH = 4,       /* of that tensor, over the chain's input and its output */
    LEAST_CONVOLUTIONS = 3, /* between those */
    STEPS_PER_MARGIN = 24   /* so that the two margins add a twelfth at most */
};

typedef struct {
    occ_value *whole;
    int64_t rate;  /* its steps for each of the chain's input */
    double margin; /* the steps of that input, on either side, which one of its own depends on */
    int readers;   /* that are not in the chain yet */
} signal;

/* Signal 0 is the input, and signal i + 1 comes from node i. */
typedef struct {
    occ_node *nodes[MOST_NODES];
    signal signals[MOST_NODES + 1];
    int count;
    int64_t band, margin;
} chain;

static signal *signal_of(chain *links, const occ_value *x) {
    for (int i = links->count; x && i >= 0; i--)
        if (links->signals[i].whole == x)
            return &links->signals[i];
    return NULL;
}

static signal new_signal(occ_value *x, int64_t rate, double margin) {
    signal made = {x, rate, margin, 0};
    while (occ_reader(x, made.readers))
        made.readers++;
    made.readers += made.readers == 0; /* an output, which no node can take */
    return made;
}

static int64_t first_or(occ_ints list, int64_t otherwise) {
    return list.count > 0 ? list.at[0] : otherwise;
}

/* One that keeps the length, or multiplies it by its stride. */
static bool follow_convolution(occ_node *node, const signal *x, signal *y) {
    bool is_transposed = occ_is_op(node, "ConvTranspose");
    int64_t stride = first_or(occ_attr_ints(node, "strides"), 1), taps;
    if ((!is_transposed && stride != 1) || occ_has_attr(node, "output_shape") ||
        !occ_known_int(occ_dim(occ_input(node, 1), TIME), &taps) || x->rate > INT32_MAX / stride ||
        occ_dim(y->whole, TIME) != occ_times(occ_dim(x->whole, TIME), stride))
        return false;
    occ_ints pads = occ_attr_ints(node, "pads");
    double reach = (double)(taps - 1) * (double)first_or(occ_attr_ints(node, "dilations"), 1);
    if (!is_transposed && pads.count == 2 && (double)(pads.at[0] + pads.at[1]) == reach)
        reach = (double)(pads.at[0] > pads.at[1] ? pads.at[0] : pads.at[1]);
    y->rate = x->rate * stride;
    y->margin = x->margin + (reach + (double)(stride - 1)) / (double)y->rate;
    return true;
}

static bool is_convolution(const occ_node *node) {
    return occ_is_op(node, "Conv") || occ_is_op(node, "ConvTranspose");
}

/* Its other operands must be constants that are the same at every step. */
static bool follow_node(chain *links, occ_node *node, signal *y) {
    if (occ_output_count(node) != 1 || occ_rank(occ_output(node, 0)) != TIME + 1 ||
        !(is_convolution(node) || occ_is_elementwise(node)))
        return false;
    *y = new_signal(occ_output(node, 0), 0, 0);
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *operand = occ_input(node, i);
        const signal *x = signal_of(links, operand);
        if (x && is_convolution(node)) {
            if (i > 0 || !follow_convolution(node, x, y))
                return false;
        } else if (x && occ_dim(operand, TIME) == occ_dim(y->whole, TIME)) {
            y->rate = x->rate, y->margin = fmax(y->margin, x->margin);
        } else if (operand && (x || !occ_is_constant(operand) ||
                               (!is_convolution(node) && occ_rank(operand) > 0 &&
                                !occ_is(occ_dim(operand, -1), 1)))) {
            return false;
        }
    }
    return y->rate > 0;
}

static bool add_node(chain *links, occ_node *node) {
    signal y;
    if (signal_of(links, occ_output(node, 0)) || !follow_node(links, node, &y))
        return false;
    for (int i = 0; i <= links->count; i++) {
        bool reads = false;
        for (int j = 0; j < occ_input_count(node); j++)
            reads |= occ_input(node, j) == links->signals[i].whole;
        links->signals[i].readers -= reads;
    }
    links->nodes[links->count++] = node;
    links->signals[links->count] = y;
    return true;
}

static bool add_some_reader(chain *links) {
    for (int i = 0; i <= links->count && links->count < MOST_NODES; i++) {
        const signal *x = &links->signals[i];
        for (int j = 0; x->readers > 0 && occ_reader(x->whole, j); j++)
            if (add_node(links, occ_reader(x->whole, j)))
                return true;
    }
    return false;
}

/* Of one sequence, for a step of the chain's input. */
static double bytes_of(const signal *x) {
    return (double)x->rate * (double)occ_estimate(occ_dim(x->whole, 1)) *
           occ_type_bits(occ_type_of(x->whole)) / 8;
}

/* The chain ends at the last place where one tensor is all that is still needed, and is small. */
static bool find_chain(chain *links, occ_node *first) {
    links->signals[0] = new_signal(occ_input(first, 0), 1, 0);
    double largest = 0, largest_so_far = 0;
    int end = 0, convolutions = 0;
    for (bool has_more = add_node(links, first); has_more; has_more = add_some_reader(links)) {
        const signal *last = &links->signals[links->count];
        bool is_alone = true;
        for (int i = 1; i < links->count; i++)
            is_alone &= links->signals[i].readers == 0;
        largest_so_far = fmax(largest_so_far, bytes_of(last));
        convolutions += is_convolution(links->nodes[links->count - 1]);
        if (is_alone && convolutions >= LEAST_CONVOLUTIONS && last->rate > 1 &&
            largest_so_far >= LEAST_GROWTH * fmax(bytes_of(last), bytes_of(links->signals)))
            end = links->count, largest = largest_so_far;
    }
    links->count = end;
    links->margin = (int64_t)ceil(links->signals[end].margin);
    links->band = end ? (int64_t)(BAND_BYTES / fmax(largest, 1)) : 0;
    /* With wider margins, a chain that starts later does better. */
    bool is_worthwhile = end && 2 * links->band >= STEPS_PER_MARGIN * links->margin;
    if (links->band < STEPS_PER_MARGIN * links->margin)
        links->band = STEPS_PER_MARGIN * links->margin;
    return is_worthwhile && links->band > 0;
}

static occ_value *steps_of(occ_node *node, occ_value *x, occ_expr *first, occ_expr *count,
                           bool may_pass_end) {
    occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), TIME, count));
    occ_expr *step = occ_add(first, at.at[TIME]);
    if (may_pass_end)
        step = occ_min(step, occ_plus(occ_dim(x, TIME), -1));
    return occ_formula(node, at, occ_load(x, occ_with(at, TIME, step)));
}

static void run_band(occ_node *node, const occ_loop *loop, occ_expr *turn,
                     occ_value *const carried[], occ_value *results[]) {
    (void)carried;
    chain *links = loop->state;
    occ_value *x = links->signals[0].whole;
    occ_value **bands = occ_allocate(node, (size_t)links->count + 1, sizeof(occ_value *));
    occ_expr *start = occ_times(occ_cast(turn, OCC_SIZE), links->band);
    occ_expr *first = occ_max(occ_plus(start, -links->margin), occ_size(node, 0));
    occ_expr *most = occ_size(node, links->band + 2 * links->margin);
    /* Kernels are chosen for the larger side of a choice, which is what most bands are. */
    occ_expr *left = occ_clamp(occ_sub(occ_dim(x, TIME), first), occ_size(node, 1), most);
    bands[0] = steps_of(node, x, first, occ_select(occ_less(left, most), left, most), false);
    for (int i = 0; i < links->count; i++) {
        occ_node *whole = links->nodes[i];
        occ_value **operands =
            occ_allocate(node, (size_t)occ_input_count(whole), sizeof(occ_value *));
        for (int j = 0; j < occ_input_count(whole); j++) {
            const signal *own = signal_of(links, occ_input(whole, j));
            operands[j] = own ? bands[own - links->signals] : occ_input(whole, j);
        }
        bands[i + 1] = occ_output(occ_rebuild_node(whole, "", occ_input_count(whole), operands), 0);
    }
    int64_t rate = links->signals[links->count].rate;
    results[0] = steps_of(node, bands[links->count], occ_times(occ_sub(start, first), rate),
                          occ_size(node, links->band * rate), true);
}

void loop_over_bands(occ_node *node) {
    enum { FEWEST_BANDS = 4 };
    occ_value *x = occ_input(node, 0);
    if (occ_rank(x) != TIME + 1 || !occ_target_of(node)->is_large || occ_iteration(node, 0))
        return;
    chain *links = occ_allocate(node, 1, sizeof *links);
    occ_expr *length = occ_dim(x, TIME);
    if (!find_chain(links, node) ||
        occ_is(occ_less(length, occ_size(node, FEWEST_BANDS * links->band)), 1))
        return;
    occ_value *bands;
    occ_repeat(node, &(occ_loop){.turns = occ_ceil_div(length, occ_size(node, links->band)),
                                 .gathered_count = 1,
                                 .values = &bands,
                                 .body = run_band,
                                 .state = links});
    occ_value *old = links->signals[links->count].whole;
    occ_index at = occ_index_over(node, occ_shape_of(old));
    occ_expr *width = occ_dim(bands, -1);
    occ_index from =
        OCC_AXES(occ_div(at.at[TIME], width), at.at[0], at.at[1], occ_mod(at.at[TIME], width));
    occ_replace(node, old, occ_formula(node, at, occ_load(bands, from)));
}
