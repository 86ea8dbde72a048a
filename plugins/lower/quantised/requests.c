/* Follows a request for codes back through the nodes that can answer it. */
#include <math.h>

#include <onnxcc/kit/patterns.h>

#include "integer.h"

static occ_value *encode(occ_value *x, request asked);

/* Floats that another node needs too would be worked out twice. */
static occ_value *encode_operand(occ_node *node, int position, request asked) {
    occ_value *x = occ_input(node, position);
    coded source = source_of(x);
    if (source.codes)
        return recoded(node, source, asked);
    if (occ_is_constant(x))
        return clamped_codes(node, quantised_as(node, x, asked.coding), asked);
    if (occ_only_reader(x) != node)
        stay_in_float(asked, occ_producer(x), "its result is also needed in float");
    return encode(x, asked);
}

static int code_within(request asked, double real) {
    double code = nearbyint(real / asked.coding.scale) + asked.coding.zero_point;
    return (int)fmin(fmax(code, asked.low), asked.high);
}

static occ_value *encode_clamp(occ_node *node, request asked) {
    bool is_relu = occ_is_op(node, "Relu");
    double low = is_relu ? 0 : -INFINITY, high = INFINITY;
    if (!is_relu && !read_clip_bounds(node, &low, &high))
        stay_in_float(asked, node, "its bounds are not constant");
    request inner = asked;
    inner.low = code_within(asked, fmin(low, high));
    inner.high = code_within(asked, high);
    return encode_operand(node, 0, inner);
}

static occ_value *encode_concat(occ_node *node, request asked) {
    int count = occ_input_count(node);
    occ_value **parts = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++)
        parts[i] = encode_operand(node, i, asked);
    return occ_output(occ_rebuild_node(node, "", count, parts), 0);
}

static occ_value *encode_move(occ_node *node, request asked) {
    if (occ_output_count(node) > 1)
        stay_in_float(asked, node, "its operand is not quantised");
    occ_value *y =
        moved(node, occ_output(node, 0), (coded){encode_operand(node, 0, asked), asked.coding});
    return occ_is_op(node, "Pad") ? clamped_codes(node, y, asked) : y;
}

static const struct {
    const char *op;
    occ_value *(*encode)(occ_node *node, request asked);
    bool is_light; /* float vectors do it faster than fixed point, straight from the codes */
} encoders[] = {{"Conv", encode_conv, false},
                {"Gemm", encode_gemm, false},
                {"MatMul", encode_matmul, false},
                {"Relu", encode_clamp, false},
                {"Clip", encode_clamp, false},
                {"Concat", encode_concat, false},
                {"Add", encode_sum, true},
                {"Sub", encode_sum, true},
                {"Mul", encode_product, true},
                {"AveragePool", encode_window_mean, true},
                {"GlobalAveragePool", encode_mean, true},
                {"ReduceMean", encode_mean, true},
                {"ReduceSum", encode_total, true},
                {"ReduceMax", encode_extreme, false},
                {"ReduceMin", encode_extreme, false},
                {"GlobalMaxPool", encode_extreme, false},
                {"Softmax", encode_softmax, true}};

static occ_value *encode(occ_value *x, request asked) {
    occ_node *node = occ_producer(x);
    if (!node || asked.depth++ == DEEPEST_REQUEST)
        stay_in_float(asked, node, "it is too far from a QuantizeLinear");
    if (is_move(node))
        return encode_move(node, asked);
    bool has_vectors = occ_target_of(node)->is_large;
    occ_value *codes = encode_biased_matmul(node, asked);
    if (codes || (!has_vectors && ((codes = encode_by_curve(node, asked)) ||
                                   (codes = encode_by_table(node, asked)))))
        return codes;
    for (size_t i = 0; i < sizeof encoders / sizeof *encoders; i++) {
        if (!occ_is_op(node, encoders[i].op))
            continue;
        if (has_vectors && encoders[i].is_light)
            stay_in_float(asked, node, "this target's float vectors are faster at it");
        return encoders[i].encode(node, asked);
    }
    stay_in_float(asked, node,
                  has_vectors ? "this target has no integer kernel for it"
                              : "it has no integer form, and is not a function of one 8-bit code");
}

/* Some exporters give each reader of a tensor a QuantizeLinear of its own. */
static occ_value *codes_made_earlier(occ_node *root, request asked) {
    occ_value *x = occ_input(root, 0), *found = NULL;
    bool is_earlier = true;
    occ_node *reader;
    for (int i = 0; (reader = occ_reader(x, i)); i++) {
        occ_coding coding;
        if (!occ_is_op(reader, "QuantizeLinear") || !coding_of(reader, &coding))
            break;
        is_earlier &= reader != root;
        if (is_earlier && !found && same_coding(coding, asked.coding))
            found = occ_output(reader, 0);
    }
    if (reader || is_earlier)
        stay_in_float(asked, occ_producer(x), "its result is also needed in float");
    return found;
}

void fuse_quantise(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_coding coding;
    if (!coding_of(node, &coding)) {
        if (occ_is_constant(occ_input(node, 1)) && occ_producer(x))
            occ_note(occ_producer(x),
                     "stays in float, for its codes are not of 8 or 16 bits with one scale");
        return;
    }
    request asked = request_for(node, coding);
    coded source = source_of(x);
    occ_value *codes =
        source.codes ? recoded(node, source, asked) : codes_made_earlier(node, asked);
    occ_replace(node, occ_output(node, 0), codes ? codes : encode(x, asked));
}

/* What comes after the last codes is never asked for any. */
void note_float_tail(occ_node *node) {
    occ_node *first = NULL, *reader = node;
    for (int depth = 0; depth < DEEPEST_REQUEST && occ_output(reader, 0) &&
                        (reader = occ_reader(occ_output(reader, 0), 0));
         depth++) {
        if (occ_is_op(reader, "QuantizeLinear"))
            return;
        first = first || is_move(reader) ? first : reader;
    }
    if (first)
        occ_note(first, "stays in float, for its result is not quantised");
}
