/* Layers of codes by the Cortex-M kernels. */
#include "cortex.h"
#include "cortex_conv.h"
#include "cortex_pack.h"

typedef struct {
    const integer_layer *layer;
    const occ_tile *tile;
    bool widens; /* its windows to 16 bits */
    occ_value *starts, *multipliers, *y;
    occ_arg *scaling;
    occ_index image;
} cortex_layer;

static occ_value *words(occ_node *node, int64_t count) {
    return occ_tensor(node, OCC_UINT32, OCC_AXES(occ_size(node, count)));
}

static int64_t padded_depth(const cortex_layer *each) {
    const convolution *c = &each->layer->c;
    return rounded_up(c->channels * c->down.kernel * c->across.kernel, each->tile->depth);
}

static occ_arg *packed_groups(occ_node *node, const cortex_layer *each, int64_t together) {
    const convolution *c = &each->layer->c;
    int64_t unit = each->tile->depth / (each->widens ? 2 : 1); /* bytes that one load takes */
    occ_value *packed =
        words(node, rounded_up(c->filters, together) * (1 + padded_depth(each) / 4));
    occ_call(node, &pack_filter_groups_kernel, occ_writes(packed), occ_reads(c->w),
             occ_reads(each->starts), pass_size(node, c->filters), pass_size(node, c->channels),
             pass_size(node, c->down.kernel * c->across.kernel), pass_size(node, together),
             pass_size(node, unit), pass_size(node, padded_depth(each)));
    return occ_reads(packed);
}

static occ_arg *scratch_words(occ_node *node, int64_t bytes) {
    return bytes ? occ_scratch(node, OCC_INT32, occ_size(node, bytes / 4)) : NULL;
}

static void call_conv(occ_node *node, const cortex_layer *each) {
    const convolution *c = &each->layer->c;
    int64_t window = padded_depth(each) * (each->widens ? 3 : 1);
    occ_call_over(node, each->image, &cortex_conv_kernel, occ_writes_at(each->y, each->image),
                  overwritable(occ_reads_at(c->x, each->image), c, TILE_PIXELS),
                  packed_groups(node, each, TILE_FILTERS), occ_reads(each->multipliers),
                  scratch_words(node, TILE_PIXELS * window),
                  pass_code_terms(node, each->layer, true, false), each->scaling,
                  pass_conv_shape(node, c));
}

static void call_dense(occ_node *node, const cortex_layer *each) {
    const convolution *c = &each->layer->c;
    int64_t depth = padded_depth(each), flip = code_offset(each->layer, true) ? 128 : 0;
    bool copies = flip || depth != c->channels;
    occ_arg *x = occ_reads_at(c->x, each->image);
    occ_call_over(node, each->image, &cortex_dense_kernel, occ_writes_at(each->y, each->image),
                  copies || each->widens ? occ_overwritable(x, 0) : x,
                  packed_groups(node, each, ROW_FILTERS), occ_reads(each->multipliers),
                  scratch_words(node, depth * (2 * each->widens + copies)),
                  pass_size(node, c->channels), pass_size(node, c->filters), pass_size(node, flip),
                  each->scaling);
}

static void call_depthwise(occ_node *node, const cortex_layer *each) {
    const convolution *c = &each->layer->c;
    int64_t taps = c->down.kernel * c->across.kernel, block = cortex_channels(node);
    occ_value *packed = words(node, rounded_up(c->channels, block) * (taps + 8) / 4);
    occ_call(node, &pack_channel_blocks_kernel, occ_writes(packed), occ_reads(c->w),
             occ_reads(each->starts), occ_reads(each->multipliers), pass_size(node, c->channels),
             pass_size(node, taps), pass_size(node, block));
    occ_call_over(node, each->image, &cortex_depthwise_kernel, occ_writes_at(each->y, each->image),
                  overwritable(occ_reads_at(c->x, each->image), c, 1), occ_reads(packed),
                  occ_scratch(node, OCC_INT8, occ_size(node, padded_depth(each))),
                  pass_code_terms(node, each->layer, true, false), each->scaling,
                  pass_conv_shape(node, c));
}

occ_value *convolve_on_cortex(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    cortex_layer each = {.layer = layer, .tile = tile_of(node, OCC_INT8, OCC_CORTEX_DRIVER)};
    each.widens = each.tile->activations == OCC_INT16;
    int shift = 32;
    if (!has_cortex_tiles(node) || !layer->factors || layer->w_zero ||
        (c->groups > 1 && !(is_depthwise(c) && c->channels >= cortex_channels(node))) ||
        !(each.multipliers = multipliers_for_one_shift(node, layer->factors, &shift)))
        return NULL;
    each.starts = starts_of(node, layer, true);
    each.scaling = pass_code_scaling(node, layer, shift);
    each.y = new_conv_result(node, c, layer->c.result.type);
    each.image = occ_index_over(node, OCC_AXES(occ_dim(each.y, 0)));
    if (c->groups > 1)
        call_depthwise(node, &each);
    else if (is_pointwise(c) && occ_is(occ_mul(c->down.outputs, c->across.outputs), 1))
        call_dense(node, &each);
    else
        call_conv(node, &each);
    return each.y;
}
