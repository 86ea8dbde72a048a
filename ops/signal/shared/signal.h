/* Fourier transforms and their windows. A signal's last axis is [real] or [real, imaginary]. */
#ifndef ONNXCC_OPS_SIGNAL_H
#define ONNXCC_OPS_SIGNAL_H

#include <onnxcc/plugin.h>

/* Whether the last axis of `x` is 2; refuses any size but that and 1. */
occ_expr *is_complex_signal(occ_node *node, const occ_value *x);
/* Float or double: what the transform of `x` is worked out in. */
occ_type transform_type(const occ_value *x, occ_expr *length);
/* The last entry of `at` is 0 or 1, and a real signal's imaginary part is 0. */
occ_expr *signal_part(occ_value *x, occ_index at, occ_type type);
/* The forward transform of each line of [..., length, 2], which has that type. If the lines are
 * real, it may leave out the bins that are mirror images; spectrum_part gives any. */
occ_value *fourier_transform(occ_node *node, occ_value *lines, bool is_real);
occ_expr *spectrum_part(occ_value *spectra, occ_index at, occ_expr *length);
/* How many bins of a real signal's spectrum are not mirror images. */
occ_expr *one_sided_bins(occ_expr *length);

/* float_fft.c and vector_fft.c */
bool suits_float_transform(occ_expr *length);
occ_value *float_transform(occ_node *node, occ_value *lines, bool is_real);
const occ_kernel *vector_fft(void);

/* front_end.c */
/* Some frames along an axis: `count` from `first`, where any past the `last` repeat that one. */
typedef struct {
    int axis;
    occ_expr *first, *count, *last;
} frame_block;
/* `at` is an index into a block; gives the same place among all frames. NULL stands for those. */
occ_index among_all_frames(const frame_block *block, occ_index at);
/* For a fusion: does a transform, and the work on each frame that follows, a block at a time. */
void fuse_front_end(occ_node *node, int axis,
                    occ_value *(*spectra_of)(occ_node *node, const frame_block *block));

/* Defines a node like HannWindow as a - b cos(phase) + c cos(2 phase). */
void define_cosine_window(occ_node *node, double a, double b, double c);

/* The attribute of the operators that make a window or a filter bank. */
occ_type output_datatype(occ_node *node);

#endif
