#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/signal.h"

enum { BANDS, DFT_LENGTH, SAMPLE_RATE, LOWER_EDGE, UPPER_EDGE };
enum { KNEE_HERTZ = 700 };

static occ_expr *setting(occ_node *node, int position) {
    return occ_cast(occ_scalar(node, occ_input(node, position)), OCC_DOUBLE);
}

/* In proportion to mels. */
static occ_expr *pitch_of(occ_expr *hertz) {
    return occ_unary(OCC_LOG1P, occ_div(hertz, occ_like(hertz, KNEE_HERTZ)));
}

/* The bin of the spectrum where a band starts, which is also where the one before it peaks. */
static occ_expr *corner_bin(occ_node *node, occ_expr *band) {
    occ_expr *low = pitch_of(setting(node, LOWER_EDGE)),
             *high = pitch_of(setting(node, UPPER_EDGE));
    occ_expr *step = occ_div(occ_sub(high, low), occ_plus(setting(node, BANDS), 2));
    occ_expr *pitch = occ_add(low, occ_mul(occ_cast(band, OCC_DOUBLE), step));
    occ_expr *hertz = occ_times(occ_unary(OCC_EXPM1, pitch), KNEE_HERTZ);
    return occ_unary(OCC_FLOOR, occ_div(occ_mul(occ_plus(setting(node, DFT_LENGTH), 1), hertz),
                                        setting(node, SAMPLE_RATE)));
}

static void mel_weight_matrix(occ_node *node) {
    occ_expr *bands = size_operand(node, "num_mel_bins", occ_input(node, BANDS), 0);
    occ_expr *length = size_operand(node, "dft_length", occ_input(node, DFT_LENGTH), 0);
    (void)size_operand(node, "sample_rate", occ_input(node, SAMPLE_RATE), 1);
    occ_expr *low = setting(node, LOWER_EDGE), *high = setting(node, UPPER_EDGE);
    occ_require(node, occ_and(occ_less_equal(occ_like(low, 0), low), occ_less_equal(low, high)),
                "the edges are %s and %s hertz, but must be in order and not negative",
                occ_show(low), occ_show(high));

    occ_index at = occ_index_over(node, OCC_AXES(one_sided_bins(length), bands));
    occ_index each = occ_index_over(node, OCC_AXES(occ_plus(bands, 2)));
    occ_value *corners = occ_formula(node, each, corner_bin(node, each.at[0]));
    occ_expr *bin = occ_cast(at.at[0], OCC_DOUBLE),
             *peak = occ_load(corners, OCC_AXES(occ_plus(at.at[1], 1)));
    occ_expr *foot = occ_select(occ_less(bin, peak), occ_load(corners, OCC_AXES(at.at[1])),
                                occ_load(corners, OCC_AXES(occ_plus(at.at[1], 2))));
    occ_expr *slope = occ_div(occ_sub(bin, foot), occ_sub(peak, foot));
    occ_expr *weight = occ_select(occ_equal(foot, peak), occ_cast(occ_equal(bin, peak), OCC_DOUBLE),
                                  occ_max(slope, occ_like(bin, 0)));
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(weight, output_datatype(node))));
}

OCC_PLUGIN({.schema = &onnx_MelWeightMatrix, .since = 17, .define = mel_weight_matrix})
