#include "signal.h"

#include <onnxcc/kit/checks.h>

#include "fft_kernel.h"

occ_expr *is_complex_signal(occ_node *node, const occ_value *x) {
    occ_expr *parts = occ_dim(x, -1);
    occ_require(node, occ_or(occ_equals(parts, 1), occ_equals(parts, 2)),
                "the last axis of %s must be 1 for a real signal or 2 for a complex one",
                occ_describe(x));
    return occ_equals(parts, 2);
}

occ_type transform_type(const occ_value *x, occ_expr *length) {
    return occ_type_of(x) != OCC_DOUBLE && suits_float_transform(length) ? OCC_FLOAT : OCC_DOUBLE;
}

occ_expr *signal_part(occ_value *x, occ_index at, occ_type type) {
    occ_expr *part = occ_cast(occ_load(x, at), type);
    return occ_select(occ_less(at.at[at.rank - 1], occ_dim(x, -1)), part, occ_like(part, 0));
}

occ_value *fourier_transform(occ_node *node, occ_value *lines, bool is_real) {
    if (occ_type_of(lines) == OCC_FLOAT)
        return float_transform(node, lines, is_real);
    enum { MOST_WORK_EACH = 34 }; /* what occ_fft_work can come to, over the length */
    occ_expr *length = occ_dim(lines, -2);
    occ_expr *count = occ_product(node, occ_part(occ_shape_of(lines), 0, occ_rank(lines) - 2));
    occ_expr *work = occ_known_int(length, NULL)
                         ? occ_apply(&occ_fft_work_kernel, OCC_INT64, length)
                         : occ_times(length, MOST_WORK_EACH);
    occ_value *y = occ_tensor(node, OCC_DOUBLE, occ_shape_of(lines));
    occ_call(node, &occ_fft_kernel, occ_writes(y), occ_reads(lines),
             occ_scratch(node, OCC_DOUBLE, work), occ_pass(count), occ_pass(length));
    return y;
}

occ_expr *spectrum_part(occ_value *spectra, occ_index at, occ_expr *length) {
    occ_expr *bin = at.at[at.rank - 2], *kept = occ_dim(spectra, -2);
    if (kept == length)
        return occ_load(spectra, at);
    occ_expr *mirrored = occ_load(spectra, occ_with(at, at.rank - 2, occ_sub(length, bin)));
    return occ_select(occ_less(bin, kept), occ_load(spectra, at),
                      occ_select(occ_equals(at.at[at.rank - 1], 1), occ_neg(mirrored), mirrored));
}

occ_expr *one_sided_bins(occ_expr *length) {
    return occ_plus(occ_div(length, occ_like(length, 2)), 1);
}

occ_type output_datatype(occ_node *node) {
    occ_type type = occ_attr_type(node, "output_datatype");
    if (occ_is_float(type) ? occ_type_bits(type) < 16
                           : !occ_is_integer(type) || occ_type_bits(type) < 8)
        occ_refuse(node,
                   "output_datatype is %s, but must be a float of 16 bits or more, or an integer "
                   "of 8 or more",
                   occ_type_name(type));
    return type;
}

void define_cosine_window(occ_node *node, double a, double b, double c) {
    const double turn = 6.283185307179586;
    occ_expr *size = size_operand(node, "size", occ_input(node, 0), 0);
    occ_index at = occ_index_over(node, OCC_AXES(size));
    occ_expr *period = occ_cast(occ_plus(size, flag_attribute(node, "periodic") - 1), OCC_DOUBLE);
    occ_expr *phase =
        occ_div(occ_mul(occ_cast(at.at[0], OCC_DOUBLE), occ_like(period, turn)), period);
    occ_expr *y = occ_mul(occ_unary(OCC_COS, phase), occ_like(phase, -b));
    if (c != 0)
        y = occ_add(y, occ_mul(occ_unary(OCC_COS, occ_times(phase, 2)), occ_like(phase, c)));
    y = occ_cast(occ_add(y, occ_like(y, a)), output_datatype(node));
    occ_set_output(node, 0, occ_formula(node, at, y));
}
