/* A transform and what follows it, such as magnitudes, mel bands, a logarithm and a DCT. They run
 * on a few frames at a time, so that no spectrogram is stored. */
#include <onnxcc/kit/frames.h>

#include "bands_kernel.h"
#include "signal.h"

occ_index among_all_frames(const frame_block *block, occ_index at) {
    if (!block)
        return at;
    occ_expr *frame = occ_add(block->first, at.at[block->axis]);
    return occ_with(at, block->axis, occ_is(block->count, 1) ? frame : occ_min(frame, block->last));
}

static occ_value *with_last_axes_swapped(occ_node *node, occ_value *x) {
    int order[OCC_MAX_RANK], rank = occ_rank(x);
    for (int axis = 0; axis < rank; axis++)
        order[axis] = axis < rank - 2 ? axis : 2 * rank - 3 - axis;
    return occ_transposed(node, x, order);
}

/* NULL unless the matrix [bins, bands] is mostly zeros around each column's span. */
static occ_value *banded_product(occ_node *node, occ_value *x, occ_value *matrix) {
    int64_t bins = occ_estimate(occ_dim(matrix, 0)), bands = occ_estimate(occ_dim(matrix, 1));
    const float *w = occ_constant_data(matrix);
    if (!w || bins * bands == 0)
        return NULL;
    int64_t count = 0, most = bins * bands / 4;
    float *weights = occ_allocate(node, (size_t)most + 1, sizeof *weights);
    int32_t *spans = occ_allocate(node, (size_t)bands, 2 * sizeof *spans);
    for (int64_t band = 0; band < bands; band++) {
        int64_t first = 0, end = bins;
        while (end > 0 && w[(end - 1) * bands + band] == 0)
            end--;
        while (first < end && w[first * bands + band] == 0)
            first++;
        if (count + end - first > most)
            return NULL;
        spans[2 * band] = (int32_t)first, spans[2 * band + 1] = (int32_t)(end - first);
        for (; first < end; first++)
            weights[count++] = w[first * bands + band];
    }
    occ_shape rows = occ_part(occ_shape_of(x), 0, occ_rank(x) - 1);
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_join(rows, OCC_AXES(occ_dim(matrix, 1))));
    occ_call(node, &occ_weigh_bands_kernel, occ_writes(y), occ_reads(x),
             occ_reads_weights(occ_constant(node, OCC_FLOAT,
                                            OCC_AXES(occ_size(node, count ? count : 1)), weights)),
             occ_reads_weights(
                 occ_constant(node, OCC_INT32, OCC_AXES(occ_size(node, 2 * bands)), spans)),
             occ_pass(occ_product(node, rows)), occ_pass(occ_dim(matrix, 0)),
             occ_pass(occ_dim(matrix, 1)));
    return y;
}

/* Zeros could turn an infinite bin into NaN, but a transform spreads that over all bins anyway. */
static occ_value *weigh_bands(occ_node *model, occ_value *const inputs[]) {
    if (!occ_is_op(model, "MatMul") || occ_type_of(inputs[0]) != OCC_FLOAT)
        return NULL;
    if (occ_is_constant(inputs[1]))
        return banded_product(model, inputs[0], inputs[1]);
    occ_value *y = banded_product(model, with_last_axes_swapped(model, inputs[1]),
                                  with_last_axes_swapped(model, inputs[0]));
    return y ? with_last_axes_swapped(model, y) : NULL;
}

typedef struct {
    frame_chain *chain;
    frame_block block;
    occ_value *(*spectra_of)(occ_node *node, const frame_block *block);
} front_end;

static void take_block(occ_node *node, const occ_loop *loop, occ_expr *turn,
                       occ_value *const carried[], occ_value *results[]) {
    (void)carried;
    front_end *self = loop->state;
    self->block.first = occ_mul(turn, self->block.count);
    results[0] = chain_on_frames(self->chain, self->spectra_of(node, &self->block), weigh_bands);
}

void fuse_front_end(occ_node *node, int axis,
                    occ_value *(*spectra_of)(occ_node *node, const frame_block *block)) {
    /* Enough to fill the widest vectors, and few enough to stay in cache. */
    enum { FRAMES_ON_COMPUTERS = 16 };
    occ_value *y = occ_output(node, 0), *blocks = NULL;
    occ_expr *frames = occ_dim(y, axis);
    bool is_large = occ_target_of(node)->is_large;
    occ_expr *count =
        is_large ? occ_min(frames, occ_size(node, FRAMES_ON_COMPUTERS)) : occ_size(node, 1);
    front_end self = {
        chain_after(node, y, axis), {axis, NULL, count, occ_plus(frames, -1)}, spectra_of};
    occ_value *end = chain_end(self.chain);
    bool is_one_block = occ_is(occ_less_equal(frames, count), 1);
    if (occ_reads_data(occ_count(y)) || occ_is(occ_count(y), 0) ||
        (end == y && (is_large || is_one_block)))
        return;
    if (is_one_block) {
        occ_replace(node, end, chain_on_frames(self.chain, spectra_of(node, NULL), weigh_bands));
        return;
    }
    occ_repeat(node, &(occ_loop){.turns = occ_ceil_div(
                                     frames, occ_size(node, is_large ? FRAMES_ON_COMPUTERS : 1)),
                                 .gathered_count = 1,
                                 .values = &blocks,
                                 .body = take_block,
                                 .state = &self});
    occ_replace(node, end, chain_of_blocks(self.chain, blocks));
}
