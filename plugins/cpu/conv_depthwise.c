/* Convolution by the depthwise kernels. */
#include "bfloat.h"
#include "convolution.h"
#include "depthwise.h"

static int64_t at_most(occ_expr *size, int64_t most) {
    int64_t known;
    return occ_known_int(size, &known) ? smaller_size(known, most) : most;
}

static band_shape choose_band(const occ_node *node, const convolution *c) {
    int64_t pixels = (is_frugal(node) ? 512 * lanes_of(node) : 65536) / panel_of(node);
    int64_t widest = is_frugal(node) ? 32 : 128;
    int64_t columns = rounded_up(at_most(c->across.outputs, widest), DEPTHWISE_TILE);
    int64_t rows = pixels / (columns * c->across.stride * c->down.stride);
    return (band_shape){at_most(c->down.outputs, larger_size(rows, 1)), columns};
}

static occ_value *packed_taps(occ_node *node, const convolution *c) {
    occ_shape shape = OCC_AXES(occ_dim(c->w, 0), occ_size(node, c->down.kernel * c->across.kernel));
    return packed_matrices(node,
                           occ_transposed(node, occ_reshaped(node, c->w, shape), (int[]){1, 0}));
}

static occ_arg *pass_expansion(occ_node *node, const convolution *c, bool silu) {
    return occ_pass_struct(
        node, expansion_shape, OCC_MEMBER(expansion_shape, channels, occ_size(node, c->channels)),
        OCC_MEMBER(expansion_shape, silu, occ_size(node, silu)),
        OCC_MEMBER(expansion_shape, low, occ_real(node, OCC_FLOAT, c->result.low)),
        OCC_MEMBER(expansion_shape, high, occ_real(node, OCC_FLOAT, c->result.high)));
}

depthwise_operands depthwise_operands_of(occ_node *node, const convolution *c) {
    band_shape most = choose_band(node, c);
    occ_expr *rows = occ_size(node, most.rows), *columns = occ_size(node, most.columns);
    occ_expr *pixels = occ_mul(axis_span(&c->down, rows), axis_span(&c->across, columns));
    return (depthwise_operands){occ_reads(packed_taps(node, c)),
                                occ_scratch(node, OCC_FLOAT, occ_times(pixels, panel_of(node))),
                                occ_pass_struct(node, band_shape,
                                                OCC_MEMBER(band_shape, rows, rows),
                                                OCC_MEMBER(band_shape, columns, columns))};
}

occ_value *convolve_depthwise(occ_node *node, const convolution *c, const convolution *expansion,
                              bool silu) {
    depthwise_operands with = depthwise_operands_of(node, c);
    occ_value *y = new_conv_result(node, c, OCC_FLOAT);
    occ_index image = occ_index_over(node, OCC_AXES(occ_dim(y, 0)));
    occ_arg *epilogue = occ_pass_epilogue(y, occ_dim(y, -1));
    if (!expansion) {
        call_in_parts(node, conv_work(c, y), image,
                      c->has_gaps ? &depthwise_with_gaps_kernel : &depthwise_kernel,
                      occ_writes_at(y, image), occ_reads_strided(c->x, image), with.w,
                      occ_reads(c->bias), with.scratch, with.band, pass_conv_shape(node, c),
                      epilogue);
        return y;
    }
    bool is_rounded = prefers_bfloat(node, expansion);
    convolution both = *c;
    both.x = is_rounded ? rounded_image(node, expansion) : expansion->x;
    call_in_parts(
        node, conv_work(c, y), image,
        is_rounded ? &bfloat_expand_depthwise_kernel : &expand_depthwise_kernel,
        occ_writes_at(y, image), (is_rounded ? occ_reads_at : occ_reads_rows)(both.x, image),
        occ_reads((is_rounded ? packed_bfloat_filters : packed_filters)(node, expansion)),
        occ_reads(expansion->bias), pass_expansion(node, expansion, silu), with.w,
        occ_reads(c->bias), with.scratch, with.band, pass_conv_shape(node, &both), epilogue);
    return y;
}
