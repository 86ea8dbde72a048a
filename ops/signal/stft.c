#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/stream.h>

#include "shared/signal.h"

static occ_expr *frame_length(occ_node *node, const occ_value *x) {
    occ_value *window = occ_input(node, 2), *stated = occ_input(node, 3);
    check_rank(node, "window", window, 1);
    occ_expr *length = stated ? size_operand(node, "frame_length", stated, 1)
                              : occ_dim(window ? window : x, window ? 0 : 1);
    check_shape(node, "to suit frame_length, window", window, OCC_AXES(length));
    occ_require(node, occ_within(occ_plus(length, -1), occ_dim(x, 1)),
                "a frame of %s samples must not be empty or longer than the signal %s",
                occ_show(length), occ_describe(x));
    return window ? occ_dim(window, 0) : occ_bounded(node, length, occ_dim(x, 1));
}

/* `block` is NULL for all of them. */
static occ_value *spectra_of(occ_node *node, const frame_block *block) {
    occ_value *x = occ_input(node, 0), *window = occ_input(node, 2);
    if (occ_rank(x) == 2) /* a real signal, as PyTorch exports it and ONNX Runtime accepts it */
        x = occ_reshaped(node, x, occ_join(occ_shape_of(x), OCC_AXES(occ_size(node, 1))));
    check_rank(node, "signal", x, 3);
    bool one_sided = flag_attribute(node, "onesided");
    occ_expr *is_complex = is_complex_signal(node, x);
    if (one_sided)
        occ_require(node, occ_not(is_complex), "the signal %s is complex, so onesided must be 0",
                    occ_describe(x));
    occ_expr *step = size_operand(node, "frame_step", occ_input(node, 1), 1),
             *length = frame_length(node, x);
    occ_expr *frames = occ_bounded(node, occ_plus(occ_div(occ_sub(occ_dim(x, 1), length), step), 1),
                                   occ_dim(x, 1));

    int64_t hop, span;
    if (occ_time_axis(x) == 0)
        occ_declare_window(node, 1, 1);
    else if (occ_known_int(step, &hop) && occ_known_int(length, &span))
        occ_declare_window(node, hop, span);

    occ_shape shape = OCC_AXES(occ_dim(x, 0), frames, length, occ_size(node, 2));
    shape = block ? occ_with(shape, block->axis, block->count) : shape;
    occ_type type = transform_type(x, length);
    occ_index at = occ_index_over(node, shape), from = among_all_frames(block, at);
    occ_expr *time = occ_add(occ_mul(from.at[1], step), at.at[2]);
    occ_expr *sample = signal_part(x, OCC_AXES(from.at[0], time, at.at[3]), type);
    if (window)
        sample = occ_mul(sample, occ_cast(occ_load(window, OCC_AXES(at.at[2])), type));
    occ_value *spectra =
        fourier_transform(node, occ_formula(node, at, sample), occ_is(is_complex, 0));
    at = occ_index_over(node, occ_with(shape, 2, one_sided ? one_sided_bins(length) : length));
    return occ_formula(node, at, occ_cast(spectrum_part(spectra, at, length), occ_type_of(x)));
}

static void stft(occ_node *node) {
    occ_set_output(node, 0, spectra_of(node, NULL));
}

/* Where each signal is a single frame, the batch serves as the frames. */
static void fuse_stft(occ_node *node) {
    fuse_front_end(node, occ_is(occ_dim(occ_output(node, 0), 1), 1) ? 0 : 1, spectra_of);
}

static const occ_operator operators[] = {{.schema = &onnx_STFT, .since = 17, .define = stft}, {0}};
static const occ_fusion fusions[] = {{"STFT", OCC_TARGET, fuse_stft}, {0}};

OCC_MODULE(.operators = operators, .fusions = fusions)
