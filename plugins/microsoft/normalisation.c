/* Layer norms, with the sums that come before them. */
#include <inttypes.h>

#include "operators.h"

static const char *with_settings(occ_node *node, const char *op) {
    return occ_format(node, "%s<axis = %" PRId64 ", epsilon = %.9g>", op,
                      occ_attr_int_or(node, "axis", -1), occ_attr_float(node, "epsilon"));
}

static occ_node *standardise(occ_node *node, occ_value *x, int gamma) {
    occ_value *scale = occ_converted(node, occ_input(node, gamma), occ_type_of(x)),
              *shift = occ_converted(node, occ_input(node, gamma + 1), occ_type_of(x));
    return occ_build_node(node, with_settings(node, "LayerNormalization"), 17, 3,
                          OCC_LIST(occ_value *, x, scale, shift));
}

/* Sets outputs 0 to 2. */
static void set_standardised(occ_node *node, occ_value *x, int gamma) {
    occ_node *made = standardise(node, x, gamma);
    set_result(node, 0, occ_output(made, 0), occ_type_of(occ_input(node, gamma)));
    occ_set_output(node, 1, occ_output(made, 1));
    occ_set_output(node, 2, occ_output(made, 2));
}

static occ_value *inverse_root_mean_square(occ_node *node, occ_value *x) {
    occ_shape shape = occ_shape_of(x), kept = shape;
    int axis = occ_axis(node, "axis", occ_attr_int_or(node, "axis", -1), shape.rank);
    for (int i = axis; i < shape.rank; i++)
        kept.at[i] = occ_size(node, 1);
    occ_shape row = occ_part(shape, axis, shape.rank);
    occ_index at = occ_index_over(node, kept), over = occ_index_over(node, row);
    occ_expr *each = occ_load(x, occ_join(occ_part(at, 0, axis), over));
    occ_expr *mean = occ_div(occ_sum(over, occ_mul(each, each)),
                             occ_cast(occ_product(node, row), occ_type_of(x)));
    occ_expr *root = occ_sqrt(occ_add(mean, occ_like(mean, occ_attr_float(node, "epsilon"))));
    return occ_formula(node, at, occ_cast(occ_div(occ_like(root, 1), root), OCC_FLOAT));
}

/* Sets output 0, and the output `inverse`. */
static void set_simplified(occ_node *node, occ_value *x, int gamma, int inverse) {
    occ_value *scale = wide_input(node, gamma);
    set_result(node, 0, occ_build(node, with_settings(node, "RMSNormalization"), 23, x, scale),
               occ_type_of(occ_input(node, gamma)));
    if (occ_wants_output(node, inverse))
        occ_set_output(node, inverse, inverse_root_mean_square(node, x));
}

void layer_norm(occ_node *node) {
    set_standardised(node, wide_input(node, 0), 1);
}

void simplified_layer_norm(occ_node *node) {
    set_simplified(node, wide_input(node, 0), 1, 1);
}

/* It is also output 3. */
static occ_value *skip_sum(occ_node *node, int bias) {
    occ_value *sum = wide_input(node, 0);
    sum = plus(node, sum, wide_input(node, bias));
    sum = plus(node, sum, wide_input(node, 1));
    set_result(node, 3, sum, occ_type_of(occ_input(node, 0)));
    return sum;
}

void skip_layer_norm(occ_node *node) {
    set_standardised(node, skip_sum(node, 4), 2);
}

void skip_simplified_layer_norm(occ_node *node) {
    occ_value *sum = skip_sum(node, 3);
    set_simplified(node, sum, 2, 2);
    occ_shape rows = occ_with(occ_shape_of(sum), -1, occ_size(node, 1));
    occ_set_output(node, 1, occ_fill(node, rows, occ_real(node, OCC_FLOAT, 0))); /* the mean */
}

/* EmbedLayerNormalization -----------------------------------------------------------------------
 */

enum { WORDS, SEGMENTS, WORD_TABLE, POSITION_TABLE, SEGMENT_TABLE, GAMMA, BETA, MASK, POSITIONS };

/* Without `ids`, a token takes the row of its own position. */
static occ_expr *embedding(occ_node *node, const char *name, int table_input, int ids_input,
                           occ_index at) {
    occ_value *table = occ_input(node, table_input), *ids = occ_input(node, ids_input);
    occ_shape tokens = occ_shape_of(occ_input(node, WORDS));
    check_rank(node, name, table, 2);
    occ_expr *rows = occ_dim(table, 0), *row = at.at[1];
    check_shape(node, name, table, OCC_AXES(rows, occ_dim(occ_input(node, GAMMA), 0)));
    if (ids) {
        occ_require_broadcast(node, ids, tokens);
        row = occ_checked(occ_load_broadcast(ids, occ_part(at, 0, 2)), rows);
    } else {
        occ_require(node, occ_less_equal(tokens.at[1], rows),
                    "%s %s has too few rows for %s tokens", name, occ_describe(table),
                    occ_show(tokens.at[1]));
    }
    return occ_cast(occ_load(table, OCC_AXES(row, at.at[2])), OCC_FLOAT);
}

static occ_value *unmasked_counts(occ_node *node, occ_shape tokens) {
    occ_value *mask = occ_input(node, MASK);
    if (!mask)
        return occ_fill(node, OCC_AXES(tokens.at[0]), occ_integer(node, OCC_INT32, 0));
    check_shape(node, "mask", mask, tokens);
    occ_index row = occ_index_over(node, OCC_AXES(tokens.at[0]));
    occ_index token = occ_index_over(node, OCC_AXES(tokens.at[1]));
    occ_expr *is_set = occ_equals(occ_load(mask, occ_join(row, token)), 1);
    return occ_formula(node, row, occ_sum(token, occ_cast(is_set, OCC_INT32)));
}

void embed_layer_norm(occ_node *node) {
    occ_value *words = occ_input(node, WORDS), *gamma = occ_input(node, GAMMA);
    check_rank(node, "input_ids", words, 2);
    check_rank(node, "gamma", gamma, 1);
    if (!occ_input(node, SEGMENTS) != !occ_input(node, SEGMENT_TABLE))
        occ_refuse(node, "segment_ids and segment_embedding must be given together");

    occ_index at = occ_index_over(node, occ_join(occ_shape_of(words), occ_shape_of(gamma)));
    occ_expr *each = embedding(node, "word_embedding", WORD_TABLE, WORDS, at);
    each = occ_add(each, embedding(node, "position_embedding", POSITION_TABLE, POSITIONS, at));
    if (occ_input(node, SEGMENTS))
        each = occ_add(each, embedding(node, "segment_embedding", SEGMENT_TABLE, SEGMENTS, at));
    occ_value *sum = occ_formula(node, at, each);
    set_result(node, 0, occ_output(standardise(node, sum, GAMMA), 0), occ_type_of(gamma));
    occ_set_output(node, 1, unmasked_counts(node, occ_shape_of(words)));
    set_result(node, 2, sum, occ_type_of(gamma));
}

/* After the mask come the scales of the five weights, and then their zero points. */
void quantised_embed_layer_norm(occ_node *node) {
    enum { INPUTS = MASK + 1, WEIGHTS = BETA - WORD_TABLE + 1 };
    occ_value *inputs[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
        int scale = INPUTS + i - WORD_TABLE;
        inputs[i] = occ_input(node, i);
        if (inputs[i] && i >= WORD_TABLE && i <= BETA)
            inputs[i] = occ_build(node, "DequantizeLinear", 13, inputs[i], occ_input(node, scale),
                                  occ_input(node, scale + WEIGHTS));
    }
    const char *op = occ_format(node, "com.microsoft::EmbedLayerNormalization<epsilon = %.9g>",
                                occ_attr_float(node, "epsilon"));
    occ_node *made = occ_build_node(node, op, 1, 2, INPUTS, inputs);
    occ_set_output(node, 0, occ_output(made, 0));
    occ_set_output(node, 1, occ_output(made, 1));
}
