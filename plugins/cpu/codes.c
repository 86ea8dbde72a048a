/* Layers of codes: chooses a row of the target's table, and so a driver. */
#include "fusions.h"
#include "integer_layer.h"
#include "mcu/mcu.h"

static int64_t depth_of(const integer_layer *layer) {
    return occ_estimate(occ_count(layer->c.w)) / layer->c.filters;
}

/* The plain kernels take their sums in 32 bits that must not overflow. */
static bool suits_kernels(occ_node *node, const integer_layer *layer) {
    enum { DEEPEST = INT32_MAX / (255 * 128) };
    return layer->c.filters > 0 && depth_of(layer) > 0 && depth_of(layer) <= DEEPEST &&
           has_work_for_kernel(node, occ_output(node, 0), occ_size(node, depth_of(layer)),
                               is_microcontroller(node) ? 1 : ROW_WORK);
}

/* NULL if no driver can do it. */
static occ_value *by_cheapest_tile(occ_node *node, const weighted_sum *sum, integer_layer *layer) {
    if (!suits_kernels(node, layer))
        return NULL;
    const convolution *c = &layer->c;
    layer->x_zero = sum->x_zero;
    layer->w_zero = sum->w_zero;
    layer->factors = sum->factors;
    layer->shared_scales = sum->shared_scales;
    layer->c.bias = sum->bias ? sum->bias
                              : occ_fill(node, OCC_AXES(occ_size(node, c->filters)),
                                         occ_integer(node, OCC_INT32, 0));
    layer->c.result = sum->factors ? sum->result : (layer_result){.type = OCC_INT32};
    int64_t pixels = occ_estimate(occ_count(occ_output(node, 0))) / c->filters;
    tile_list tiles = tiles_by_cost(node, OCC_INT8, pixels, c->filters, depth_of(layer));
    occ_value *y = convolve_on_mcu(node, layer);
    for (int i = 0; !y && i < tiles.count; i++) {
        if (tiles.at[i]->driver == OCC_PLAIN_DRIVER)
            y = convolve_codes_plainly(node, layer);
        else if (code_size(c) == 1)
            y = convolve_codes(node, layer);
    }
    return y;
}

void fuse_conv_of_codes(occ_node *node) {
    conv_layer given = conv_layer_of(node);
    integer_layer layer = {0};
    if (!is_of_codes(&given.sum) || given.is_transposed || !read_window(node, node, &layer.c))
        return;
    occ_value *y = by_cheapest_tile(node, &given.sum, &layer);
    if (y)
        replace_with_image(node, occ_output(node, 0), y);
}

/* The rows become the pixels of an image one line high. */
void fuse_product_of_codes(occ_node *node) {
    weighted_sum sum = product_layer_of(node).sum;
    if (!is_of_codes(&sum) || occ_rank(sum.w) != 2)
        return;
    occ_expr *zero = occ_size(node, 0), *one = occ_size(node, 1), *rows = row_count(node, sum.x);
    integer_layer layer = {
        .c = {.x = occ_reshaped(node, sum.x, OCC_AXES(one, one, rows, occ_dim(sum.w, 0))),
              .w = occ_transposed(node, sum.w, (const int[]){1, 0}),
              .channels = occ_estimate(occ_dim(sum.w, 0)),
              .filters = occ_estimate(occ_dim(sum.w, 1)),
              .groups = 1,
              .down = {1, 1, 1, zero, one},
              .across = {1, 1, 1, zero, rows}}};
    occ_value *y = by_cheapest_tile(node, &sum, &layer);
    if (y)
        replace_with_result(node, occ_output(node, 0), y);
}
