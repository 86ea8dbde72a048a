/* Fourier transforms and their windows. A signal's last axis is [real] or [real, imaginary]. */
#ifndef ONNXCC_OPS_SIGNAL_H
#define ONNXCC_OPS_SIGNAL_H

#include <onnxcc/plugin.h>

/* Whether the last axis of `x` is 2; refuses any size but that and 1. */
occ_expr *is_complex_signal(occ_node *node, const occ_value *x);
/* As a double. The last entry of `at` is 0 or 1, and a real signal's imaginary part is 0. */
occ_expr *signal_part(occ_value *x, occ_index at);
/* The forward transform of each line of a double tensor [..., length, 2]. */
occ_value *fourier_transform(occ_node *node, occ_value *lines);
/* How many bins of a real signal's spectrum are not mirror images. */
occ_expr *one_sided_bins(occ_expr *length);

/* Defines a node like HannWindow as a - b cos(phase) + c cos(2 phase). */
void define_cosine_window(occ_node *node, double a, double b, double c);

/* The attribute of the operators that make a window or a filter bank. */
occ_type output_datatype(occ_node *node);

#endif
