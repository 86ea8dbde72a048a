/* Layers of codes by the microcontrollers' kernels. */
#include <math.h>
#include <stdlib.h>

#include "mcu.h"
#include "mcu_conv.h"
#include "mcu_depthwise.h"
#include "mcu_pack.h"

typedef struct {
    const integer_layer *layer;
    const occ_tile *tile;
    int64_t size; /* of a code, in bytes */
    filter_packing packing;
    occ_value *multipliers, *y;
    occ_arg *scaling;
    occ_index image;
} mcu_layer;

static occ_value *words(occ_node *node, int64_t count) {
    return occ_tensor(node, OCC_UINT32, OCC_AXES(occ_size(node, count)));
}

static occ_arg *scratch_words(occ_node *node, int64_t bytes) {
    return bytes ? occ_scratch(node, OCC_INT32, occ_size(node, bytes / 4)) : NULL;
}

static bool is_folded(const occ_tile *tile) {
    return tile->weights == OCC_INT16;
}

static bool wants_signed(const mcu_layer *each) {
    return occ_is_signed(each->tile->activations);
}

#define PACKING(name) OCC_MEMBER(filter_packing, name, occ_size(node, each->packing.name))

static occ_arg *packed_groups(occ_node *node, const mcu_layer *each, occ_value *starts) {
    const filter_packing *how = &each->packing;
    occ_value *packed =
        words(node, rounded_up(how->filters, how->together) * (1 + how->padded_depth / 4));
    occ_call(node, is_folded(each->tile) ? &fold_filter_groups_kernel : &pack_filter_groups_kernel,
             occ_writes(packed), occ_reads(each->layer->c.w), occ_reads(starts),
             occ_pass_struct(node, filter_packing, PACKING(filters), PACKING(channels),
                             PACKING(taps), PACKING(padded_depth), PACKING(together),
                             PACKING(interleave), PACKING(flip)));
    return occ_reads(packed);
}

static occ_arg *prepared_windows(occ_node *node, const mcu_layer *each) {
    const occ_tile *tile = each->tile;
    return scratch_words(node, tile->prepares ? 2 * each->packing.padded_depth * tile->rows : 0);
}

static void call_conv(occ_node *node, const mcu_layer *each) {
    const convolution *c = &each->layer->c;
    int64_t windows = each->tile->prepares ? 1 : each->tile->rows;
    occ_call_over(node, each->image, each->size == 1 ? &mcu_conv_kernel : &mcu_conv_16_kernel,
                  occ_writes_at(each->y, each->image),
                  overwritable(occ_reads_at(c->x, each->image), c, each->tile->rows),
                  packed_groups(node, each, starts_of(node, each->layer, wants_signed(each))),
                  occ_reads(each->multipliers), prepared_windows(node, each),
                  scratch_words(node, windows * each->packing.padded_depth * each->size),
                  pass_code_terms(node, each->layer, wants_signed(each), false), each->scaling,
                  pass_conv_shape(node, c));
}

static bool are_zeros(occ_node *node, occ_value *numbers) {
    const int32_t *data = occ_constant_data(numbers);
    for (int i = occ_length(node, numbers); i-- > 0;)
        if (data[i])
            return false;
    return true;
}

/* What a layer keeps to itself where others have its weights; see row_shape. */
typedef struct {
    occ_value *multipliers, *addends;
    occ_expr *addend_factor;
    int64_t gain;
} row_terms;

static row_terms terms_beside_shared(occ_node *node, const mcu_layer *each) {
    const integer_layer *layer = each->layer;
    const int32_t *own = occ_constant_data(each->multipliers);
    const float *scales = occ_constant_data(layer->shared_scales);
    int count = (int)layer->c.filters, largest = 0;
    for (int i = 1; i < count; i++)
        largest = fabsf(scales[i]) > fabsf(scales[largest]) ? i : largest;
    int32_t *shared = occ_allocate(node, (size_t)count, sizeof *shared);
    for (int i = 0; i < count; i++)
        shared[i] = (int32_t)lround(ldexp((double)scales[i] / scales[largest], 30));
    row_terms terms = {occ_constant(node, OCC_INT32, occ_shape_of(each->multipliers), shared),
                       starts_of(node, layer, true), occ_size(node, 1), own[largest]};
    if (are_zeros(node, layer->c.bias)) {
        terms.addends = filter_sums(node, layer);
        terms.addend_factor =
            occ_cast(occ_neg(occ_plus(layer->x_zero, code_offset(layer, true))), OCC_SIZE);
    }
    return terms;
}

#define ROW(name, value) OCC_MEMBER(row_shape, name, occ_size(node, value))

static void call_dense(occ_node *node, const mcu_layer *each) {
    const integer_layer *layer = each->layer;
    const convolution *c = &layer->c;
    int64_t depth = each->packing.padded_depth, flip = llabs(code_offset(layer, true));
    bool copies = flip || depth != c->channels;
    row_terms terms = layer->shared_scales
                          ? terms_beside_shared(node, each)
                          : (row_terms){each->multipliers, NULL, occ_size(node, 0), 0};
    occ_index row = occ_join(
        each->image, occ_index_over(node, OCC_AXES(occ_dim(each->y, 1), occ_dim(each->y, 2))));
    occ_arg *x = occ_reads_at(c->x, row);
    occ_call_over(
        node, row,
        is_folded(each->tile) ? &mcu_dense_folded_kernel
        : each->size == 1     ? &mcu_dense_kernel
                              : &mcu_dense_16_kernel,
        occ_writes_at(each->y, row), copies || each->tile->prepares ? occ_overwritable(x, 0) : x,
        packed_groups(node, each, terms.addends ? NULL : starts_of(node, layer, true)),
        occ_reads(terms.multipliers), occ_reads(terms.addends), prepared_windows(node, each),
        scratch_words(node, copies * depth * each->size), each->scaling,
        occ_pass_struct(node, row_shape, ROW(channels, c->channels), ROW(filters, c->filters),
                        ROW(flip, flip), ROW(gain, terms.gain),
                        OCC_MEMBER(row_shape, addend_factor, terms.addend_factor)));
}

/* These kernels take the codes as they are. */
static void call_depthwise(occ_node *node, const mcu_layer *each) {
    static const occ_kernel *const kernels[2][2] = {
        {&mcu_depthwise_uint8_kernel, &mcu_depthwise_int8_kernel},
        {&mcu_depthwise_uint16_kernel, &mcu_depthwise_int16_kernel}};
    const convolution *c = &each->layer->c;
    bool is_signed = occ_is_signed(occ_type_of(c->x));
    int64_t taps = each->packing.taps, block = each->tile->columns;
    occ_value *packed = words(node, rounded_up(c->channels, block) * (taps + 8) / 4);
    occ_call(node, &pack_channel_blocks_kernel, occ_writes(packed), occ_reads(c->w),
             occ_reads(starts_of(node, each->layer, is_signed)), occ_reads(each->multipliers),
             pass_size(node, c->channels), pass_size(node, taps), pass_size(node, block));
    occ_call_over(node, each->image, kernels[each->size - 1][is_signed],
                  occ_writes_at(each->y, each->image),
                  overwritable(occ_reads_at(c->x, each->image), c, 1), occ_reads(packed),
                  scratch_words(node, 8 * taps + rounded_up(c->channels * each->size, 16)),
                  pass_code_terms(node, each->layer, is_signed, false), each->scaling,
                  pass_conv_shape(node, c));
}

/* A folded pair must fit 16 bits, and 256 times a sum must fit 32. */
static bool can_fold(occ_node *node, const mcu_layer *each) {
    const int8_t *w = occ_constant_data(each->layer->c.w);
    const int32_t *starts = occ_constant_data(starts_of(node, each->layer, true));
    for (int64_t filter = 0; starts && filter < each->packing.filters; filter++) {
        int64_t most = each->layer->shared_scales ? 0 : llabs(starts[filter]);
        for (int64_t k = 0; k < each->packing.channels; k++) {
            int weight = weight_at(w, filter, k, &each->packing);
            if (k % 2 == 0 && weight == INT8_MIN)
                return false;
            most += INT64_C(128) * abs(weight);
        }
        if (most >= 1 << 23)
            return false;
    }
    return starts != NULL;
}

/* The two products that share a multiplication must fit 16 bits together. */
static bool can_pair(const mcu_layer *each) {
    const int8_t *w = occ_constant_data(each->layer->c.w);
    for (int64_t filter = 0; filter < each->packing.filters; filter++)
        for (int64_t k = 0; k < each->packing.padded_depth; k++)
            if (k % 4 < 2 && weight_at(w, filter, k, &each->packing) == INT8_MIN &&
                weight_at(w, filter, k + 2, &each->packing) == INT8_MIN)
                return false;
    return true;
}

/* Layers that share their weights go row by row, for only that kernel can share them. */
static bool goes_by_rows(const integer_layer *layer) {
    const convolution *c = &layer->c;
    return c->groups == 1 && is_pointwise(c) &&
           (layer->shared_scales || occ_is(occ_mul(c->down.outputs, c->across.outputs), 1));
}

static bool takes_tile(occ_node *node, mcu_layer *each, const occ_tile *tile) {
    const convolution *c = &each->layer->c;
    if (tile->driver != (c->groups > 1 ? OCC_MCU_DEPTHWISE_DRIVER : OCC_MCU_DRIVER) ||
        occ_type_bits(tile->activations) != 8 * each->size)
        return false;
    int64_t taps = c->down.kernel * c->across.kernel;
    each->tile = tile;
    each->packing = (filter_packing){.filters = c->filters,
                                     .channels = c->channels,
                                     .taps = taps,
                                     .padded_depth = rounded_up(c->channels * taps, tile->depth),
                                     .together = tile->columns,
                                     .interleave = tile->interleave,
                                     .flip = tile->weights == OCC_UINT8 ? 128 : 0};
    if (c->groups > 1)
        return is_depthwise(c) && c->channels >= tile->columns;
    if (tile->rows == 1)
        return goes_by_rows(each->layer) && (!is_folded(tile) || can_fold(node, each));
    return each->size == 2 || tile->weights != OCC_UINT8 || can_pair(each);
}

occ_value *convolve_on_mcu(occ_node *node, const integer_layer *layer) {
    const convolution *c = &layer->c;
    mcu_layer each = {.layer = layer, .size = code_size(c)};
    int shift = 32;
    if (!is_microcontroller(node) || !layer->factors || layer->w_zero ||
        !(each.multipliers = multipliers_for_one_shift(node, layer, &shift)))
        return NULL;
    const occ_tile *tile = occ_target_of(node)->tiles;
    while (tile->rows && !takes_tile(node, &each, tile))
        tile++;
    if (!tile->rows)
        return NULL;
    each.scaling = pass_code_scaling(node, layer, shift);
    each.y = new_conv_result(node, c, c->result.type);
    each.image = occ_index_over(node, OCC_AXES(occ_dim(each.y, 0)));
    (c->groups > 1 ? call_depthwise : tile->rows == 1 ? call_dense : call_conv)(node, &each);
    return each.y;
}
