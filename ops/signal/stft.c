#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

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

static void stft(occ_node *node) {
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

    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(x, 0), frames, length, occ_size(node, 2)));
    occ_expr *sample =
        signal_part(x, OCC_AXES(at.at[0], occ_add(occ_mul(at.at[1], step), at.at[2]), at.at[3]));
    if (window)
        sample = occ_mul(sample, occ_cast(occ_load(window, OCC_AXES(at.at[2])), OCC_DOUBLE));
    occ_value *spectra = fourier_transform(node, occ_formula(node, at, sample));
    at = occ_index_over(
        node, occ_with(occ_shape_of(spectra), 2, one_sided ? one_sided_bins(length) : length));
    set_rounded_output(node, 0, occ_formula(node, at, occ_load(spectra, at)));
}

OCC_PLUGIN({.schema = &onnx_STFT, .since = 17, .define = stft})
