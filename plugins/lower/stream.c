/* While a model does not fit its RAM, a chain of layers and formulas runs on a band of rows at a
 * time, so that the large tensors within it never exist whole. Rows that two bands share are
 * computed twice. */
#include <onnxcc/memory.h>

#include "lower.h"

enum { LONGEST_CHAIN = 14, MOST_BANDS = 64, ROWS = 2, DEEPEST_BRANCH = 4 };

/* From `x` to `y`, by a layer with a window, or else by formulas. */
typedef struct {
    occ_value *x, *y;
    occ_node *layer;
    window shape;
} link;

typedef struct {
    link at[LONGEST_CHAIN];
    int count, windows;
} chain;

static int64_t height_of(const occ_value *x) {
    return occ_estimate(occ_dim(x, ROWS));
}

static int64_t bytes_of(const occ_value *x) {
    return occ_estimate(occ_count(x)) * (occ_type_bits(occ_type_of(x)) / 8);
}

static bool has_rows(const occ_value *x) {
    return occ_rank(x) > ROWS && occ_known_int(occ_count(x), NULL) && bytes_of(x) > 0;
}

/* False where a band might lie wholly in the padding. */
static bool read_layer(occ_node *node, link *found) {
    if (occ_is_op(node, POOL_LAYER)) {
        found->shape = pool_layer_of(node).shape;
    } else if (occ_is_op(node, CONV_LAYER) && !conv_layer_of(node).is_transposed) {
        found->shape = conv_layer_of(node).shape;
    } else {
        return false;
    }
    found->layer = node;
    found->y = occ_output(node, 0);
    occ_range first = window_reach(&found->shape, 0, (occ_range){0, 1});
    int64_t height = height_of(found->y);
    occ_range last = window_reach(&found->shape, 0, (occ_range){height - 1, height});
    return occ_input(node, 0) == found->x && first.first <= 0 && first.end > 0 &&
           last.first < height_of(found->x) && has_rows(found->y);
}

/* Whether all that reads `x` goes into `node`, as both paths of x * sigmoid(x) do. */
static bool leads_to(occ_value *x, const occ_node *node, int depth) {
    occ_node *reader;
    for (int i = 0; (reader = occ_reader(x, i)); i++)
        if (reader != node && (depth == DEEPEST_BRANCH || occ_output_count(reader) != 1 ||
                               !leads_to(occ_output(reader, 0), node, depth + 1)))
            return false;
    return occ_reader(x, 0) != NULL;
}

static bool read_link(occ_value *x, link *found) {
    *found = (link){.x = x};
    occ_node *last = NULL;
    for (int i = 0; occ_reader(x, i); i++)
        last = occ_reader(x, i);
    if (!last || occ_output_count(last) != 1 || !leads_to(x, last, 0))
        return false;
    if (occ_is_op(last, CONV_LAYER) || occ_is_op(last, POOL_LAYER))
        return occ_only_reader(x) && read_layer(last, found);
    found->y = occ_output(last, 0);
    if (!has_rows(found->y))
        return false;
    /* One that needs every row for each of its own gains nothing. */
    occ_range read;
    return occ_range_read(found->y, x, ROWS, (occ_range){0, 1}, &read) &&
           read.end - read.first < height_of(x);
}

/* It goes on until a result is small, and takes the formulas that follow that. */
static chain chain_from(occ_node *node) {
    chain found = {.at[0].x = occ_input(node, 0)};
    if (!has_rows(found.at[0].x) || !read_layer(node, &found.at[0]))
        return found;
    for (found.count = found.windows = 1; found.count < LONGEST_CHAIN; found.count++) {
        link *next = &found.at[found.count];
        if (!read_link(next[-1].y, next))
            break;
        bool adds_nothing = !next->layer && bytes_of(next->y) <= bytes_of(next->x);
        if (bytes_of(next->x) <= occ_tensor_limit(node) && !adds_nothing)
            break;
        found.windows += next->layer != NULL;
    }
    return found;
}

static occ_range inside(occ_range wanted, int64_t height) {
    return (occ_range){wanted.first > 0 ? wanted.first : 0,
                       wanted.end < height ? wanted.end : height};
}

static occ_range rows_read(const link *each, occ_range wanted) {
    occ_range read = {0, height_of(each->x)};
    if (each->layer)
        return inside(window_reach(&each->shape, 0, wanted), read.end);
    (void)occ_range_read(each->y, each->x, ROWS, wanted, &read);
    return read;
}

/* Goes by a band from the middle, where the padding takes the fewest rows away. */
static bool bands_fit(const chain *links, int64_t band, int64_t limit) {
    int64_t first = (height_of(links->at[links->count - 1].y) - band) / 2;
    occ_range rows = {first, first + band};
    for (int i = links->count - 1; i > 0; i--) {
        const link *each = &links->at[i];
        rows = rows_read(each, rows);
        if ((rows.end - rows.first) * (bytes_of(each->x) / height_of(each->x)) > limit)
            return false;
    }
    return true;
}

static occ_value *rows_of(occ_node *node, occ_value *x, occ_range part) {
    occ_index at = occ_index_over(
        node, occ_with(occ_shape_of(x), ROWS, occ_size(node, part.end - part.first)));
    return occ_formula(node, at,
                       occ_load(x, occ_with(at, ROWS, occ_plus(at.at[ROWS], part.first))));
}

/* Some rows of the result of link `last`. */
static occ_value *band_of(const chain *links, int last, occ_range wanted) {
    const link *each = &links->at[last];
    occ_node *node = each->layer ? each->layer : occ_producer(each->y);
    occ_range read = rows_read(each, wanted);
    occ_value *x = last > 0 ? band_of(links, last - 1, read) : rows_of(node, each->x, read);
    if (!each->layer)
        return occ_formula_on_part(node, each->y, each->x, ROWS, wanted, x, read.first);
    window shape = part_of_window(node, each->shape, 0, wanted);
    if (occ_is_op(node, POOL_LAYER)) {
        pool_layer layer = pool_layer_of(node);
        layer.x = x, layer.shape = shape;
        return build_pool(node, &layer);
    }
    conv_layer layer = conv_layer_of(node);
    layer.sum.x = x, layer.shape = shape;
    return build_conv(node, &layer);
}

void stream_chain(occ_node *node) {
    chain links = chain_from(node);
    if (links.windows < 2)
        return;
    occ_value *old = links.at[links.count - 1].y;
    int64_t height = height_of(old), band = (height + MOST_BANDS - 1) / MOST_BANDS;
    int64_t too_high = height + 1;
    while (too_high - band > 1) {
        int64_t middle = (band + too_high) / 2;
        *(bands_fit(&links, middle, occ_tensor_limit(node)) ? &band : &too_high) = middle;
    }
    if (band == height)
        return;
    occ_node *last = occ_producer(old);
    occ_value *y = occ_tensor(last, occ_type_of(old), occ_shape_of(old));
    for (int64_t first = 0; first < height; first += band) {
        occ_value *part =
            band_of(&links, links.count - 1, inside((occ_range){first, first + band}, height));
        occ_index at = occ_index_over(last, occ_shape_of(part));
        occ_assign(last, at, y, occ_with(at, ROWS, occ_plus(at.at[ROWS], first)),
                   occ_load(part, at));
    }
    occ_replace(node, old, y);
}
