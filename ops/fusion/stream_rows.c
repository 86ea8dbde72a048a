/* While a model does not fit its RAM, a chain of convolutions and pools runs on a band of rows at a
 * time, so that the large tensors within it never exist whole. Rows that two bands share are
 * computed twice. */
#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/memory.h>

enum { LONGEST_CHAIN = 14, MOST_BANDS = 64, ROWS = 2, MOST_OPERANDS = 5 };

/* A node, and its window down the image: one row, for a node that has none. */
typedef struct {
    occ_node *node;
    bool has_window;
    int64_t height, span, stride, pad_top, pad_left, pad_right;
} layer;

typedef struct {
    layer at[LONGEST_CHAIN];
    int count, windows;
} chain;

typedef struct {
    int64_t first, end;
} rows;

static bool is_any(const occ_node *node, int count, const char *const ops[]) {
    for (int i = 0; i < count; i++)
        if (occ_is_op(node, ops[i]))
            return true;
    return false;
}
#define IS_ANY(node, ...) is_any(node, OCC_LIST(const char *, __VA_ARGS__))

static bool read_layer(occ_node *node, occ_value *x, layer *found) {
    if (!node || occ_input(node, 0) != x || occ_rank(x) != 4 ||
        !occ_known_int(occ_count(x), NULL) || occ_output_count(node) != 1 ||
        occ_input_count(node) > MOST_OPERANDS)
        return false;
    for (int i = 1; i < occ_input_count(node); i++)
        if (occ_input(node, i) && !occ_is_constant(occ_input(node, i)))
            return false;
    *found = (layer){node, false, occ_estimate(occ_dim(x, ROWS)), 1, 1, 0, 0, 0};
    bool filters = IS_ANY(node, "Conv", INTEGER_CONV);
    if (!filters && !IS_ANY(node, "MaxPool", "AveragePool", INTEGER_AVERAGE_POOL))
        return IS_ANY(node, "Clip", "Elu", "Gelu", "HardSigmoid", "HardSwish", "LeakyRelu", "Relu",
                      "Sigmoid", "Tanh");
    window shape = filters ? conv_window(node, x, occ_input(node, 1), NULL) : pool_window(node, x);
    found->has_window = true;
    found->span = (occ_estimate(shape.kernel.at[0]) - 1) * occ_estimate(shape.dilations.at[0]) + 1;
    found->stride = occ_estimate(shape.strides.at[0]);
    found->pad_top = occ_estimate(shape.pads_begin.at[0]);
    found->pad_left = occ_estimate(shape.pads_begin.at[1]);
    found->pad_right = occ_estimate(shape.pads_end.at[1]);
    int64_t pad_bottom = occ_estimate(shape.pads_end.at[0]);
    return !occ_attr_int_or(node, "ceil_mode", 0) && found->pad_top < found->span &&
           pad_bottom < found->span && (found->pad_top | found->pad_left | found->pad_right) >= 0;
}

static int64_t bytes_of(const occ_value *x) {
    return occ_estimate(occ_count(x)) * (occ_type_bits(occ_type_of(x)) / 8);
}

/* It goes on until a result is small, and takes the activations that follow that. */
static chain chain_from(occ_node *node) {
    chain found = {0};
    occ_value *x = occ_input(node, 0);
    while (found.count < LONGEST_CHAIN && read_layer(node, x, &found.at[found.count])) {
        if (found.count > 0 && found.at[found.count].has_window &&
            bytes_of(x) <= occ_tensor_limit(node))
            break;
        found.windows += found.at[found.count++].has_window;
        x = occ_output(node, 0);
        node = occ_only_reader(x);
    }
    return found;
}

/* With the padding, so perhaps beyond the image. */
static rows rows_under(const layer *each, rows result) {
    return (rows){result.first * each->stride - each->pad_top,
                  (result.end - 1) * each->stride - each->pad_top + each->span};
}

static rows inside(rows wanted, int64_t height) {
    return (rows){wanted.first > 0 ? wanted.first : 0, wanted.end < height ? wanted.end : height};
}

static bool bands_fit(const chain *layers, int64_t band, int64_t limit) {
    for (int i = layers->count - 1; i > 0; i--) {
        const layer *each = &layers->at[i];
        band = (band - 1) * each->stride + each->span;
        if (band * (bytes_of(occ_input(each->node, 0)) / each->height) > limit)
            return false;
    }
    return true;
}

static occ_value *rows_of(occ_node *node, occ_value *x, rows part) {
    occ_index at = occ_index_over(
        node, occ_with(occ_shape_of(x), ROWS, occ_size(node, part.end - part.first)));
    return occ_formula(node, at,
                       occ_load(x, occ_with(at, ROWS, occ_plus(at.at[ROWS], part.first))));
}

/* Some rows of the result of layer `last`. */
static occ_value *band_of(const chain *layers, int last, rows wanted) {
    const layer *each = &layers->at[last];
    occ_node *node = each->node;
    rows padded = rows_under(each, wanted), read = inside(padded, each->height);
    occ_value *operands[MOST_OPERANDS] = {last > 0 ? band_of(layers, last - 1, read)
                                                   : rows_of(node, occ_input(node, 0), read)};
    for (int i = 1; i < occ_input_count(node); i++)
        operands[i] = occ_input(node, i);
    const char *changes =
        occ_format(node, "<auto_pad = \"NOTSET\", pads = [%lld, %lld, %lld, %lld]>",
                   (long long)(read.first - padded.first), (long long)each->pad_left,
                   (long long)(padded.end - read.end), (long long)each->pad_right);
    return occ_output(
        occ_rebuild_node(node, each->has_window ? changes : "", occ_input_count(node), operands),
        0);
}

static void stream_rows(occ_node *node) {
    int64_t limit = occ_tensor_limit(node);
    chain layers = limit ? chain_from(node) : (chain){0};
    occ_node *last = layers.windows > 1 ? layers.at[layers.count - 1].node : NULL;
    occ_value *old = last ? occ_output(last, 0) : NULL;
    if (!old || bytes_of(old) == 0 || bytes_of(occ_input(node, 0)) == 0)
        return;
    int64_t height = occ_estimate(occ_dim(old, ROWS)),
            band = (height + MOST_BANDS - 1) / MOST_BANDS;
    while (band < height && bands_fit(&layers, band + 1, limit))
        band++;
    if (band == height)
        return;
    occ_value *y = occ_tensor(last, occ_type_of(old), occ_shape_of(old));
    for (int64_t first = 0; first < height; first += band) {
        occ_value *part =
            band_of(&layers, layers.count - 1, inside((rows){first, first + band}, height));
        occ_index at = occ_index_over(last, occ_shape_of(part));
        occ_assign(last, at, y, occ_with(at, ROWS, occ_plus(at.at[ROWS], first)),
                   occ_load(part, at));
    }
    occ_replace(node, old, y);
}

static const occ_fusion fusions[] = {
    {"Conv", OCC_STREAM, stream_rows}, {INTEGER_CONV, OCC_STREAM, stream_rows}, {0}};

OCC_MODULE(.fusions = fusions)
