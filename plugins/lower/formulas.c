/* The layers as formulas: what runs where a target has no kernel, and what kernels are held to. */
#include <math.h>

#include <onnxcc/kit/pool.h>
#include <onnxcc/kit/quantise.h>

#include "lower.h"
#include "quantised/integer.h"

static occ_expr *of_filter(occ_value *x, occ_expr *filter) {
    return x ? occ_load(x, OCC_AXES(filter)) : NULL;
}

static occ_expr *clamped(occ_expr *y, layer_result result) {
    y = result.low == -INFINITY ? y : occ_max(y, occ_like(y, result.low));
    return result.high == INFINITY ? y : occ_min(y, occ_like(y, result.high));
}

occ_expr *finished_sum(occ_node *node, const weighted_sum *sum, occ_expr *total, occ_expr *filter) {
    if (sum->bias)
        total = occ_add(total, of_filter(sum->bias, filter));
    return sum->factors ? filter_code(node, sum, total, filter) : clamped(total, sum->result);
}

static void define_weighted_sum(occ_node *node, const weighted_sum *sum, product_terms terms,
                                occ_expr *filter) {
    occ_expr *x = occ_load(sum->x, terms.left), *w = occ_load(sum->w, terms.right);
    if (is_of_codes(sum)) {
        x = occ_add(centred(x, NULL), occ_unary(OCC_NEG, sum->x_zero));
        w = centred(w, of_filter(sum->w_zero, filter));
    }
    occ_expr *y = finished_sum(node, sum, sum_of_terms(&terms, occ_mul(x, w)), filter);
    occ_set_output(node, 0, occ_formula(node, terms.at, y));
}

void define_conv(occ_node *node) {
    conv_layer layer = conv_layer_of(node);
    product_terms terms = (layer.is_transposed ? spread_terms : window_terms)(
        node, layer.sum.x, layer.sum.w, &layer.shape, layer.groups);
    define_weighted_sum(node, &layer.sum, terms, terms.at.at[1]);
}

void define_product(occ_node *node) {
    product_layer layer = product_layer_of(node);
    product_terms terms = matmul_terms(node, layer.sum.x, layer.sum.w);
    define_weighted_sum(node, &layer.sum, terms, terms.right.at[terms.right.rank - 1]);
}

void define_attention(occ_node *node) {
    attention_layer layer = attention_layer_of(node);
    occ_value *stages[ATTENTION_STAGES];
    attention_stages(node, &layer, stages);
    product_layer mixing = {{.x = stages[ATTENTION_WEIGHTS],
                             .w = shared_heads(node, layer.v, layer.value_sharers),
                             .result = unclamped(occ_type_of(layer.v))}};
    /* Fusions are offered only a node that makes its result itself. */
    occ_value *y = build_product(node, &mixing);
    occ_index at = occ_index_over(node, occ_shape_of(y));
    occ_set_output(node, 0, occ_formula(node, at, occ_load(y, at)));
}

void define_pool(occ_node *node) {
    pool_layer layer = pool_layer_of(node);
    if (!layer.is_mean)
        occ_set_output(node, 0, largest_in_windows(node, layer.x, &layer.shape));
    else if (occ_is_float(layer.result.type))
        occ_set_output(node, 0, mean_of_windows(node, layer.x, &layer.shape, layer.counts_pads));
    else
        occ_set_output(node, 0, mean_of_code_windows(node, &layer));
}
