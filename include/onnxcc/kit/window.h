/* The sliding window of convolutions and pools, from their attributes. */
#ifndef ONNXCC_KIT_WINDOW_H
#define ONNXCC_KIT_WINDOW_H

#include <onnxcc/memory.h>

/* Each has an entry for every spatial axis. With auto_pad, pads may depend on run-time sizes. */
typedef struct {
    int rank;
    occ_shape input, kernel, output;
    occ_shape strides, dilations;
    occ_shape pads_begin, pads_end;
} window;

/* The spatial axes of `x`, which must have at least one after its batch and channels. */
occ_shape spatial_shape(occ_node *node, const occ_value *x);
/* An attribute with `each` values for every spatial axis of `x`, none below `least`, which is also
 * the default. Gives the values from `part * rank` on. */
occ_shape spatial_attribute(occ_node *node, const occ_value *x, const char *name, int each,
                            int part, int least);

window window_over(occ_node *node, const occ_value *x, occ_shape kernel);
/* One that spreads each input over its kernel, as ConvTranspose does. */
window transposed_window(occ_node *node, const occ_value *x, occ_shape kernel);
/* For a pool: the kernel is an attribute. */
window pool_window(occ_node *node, const occ_value *x);
/* For a node with Conv's attributes; also checks the channels, groups and bias. */
window conv_window(occ_node *node, const occ_value *x, const occ_value *weights,
                   const occ_value *bias);
/* The same for ConvTranspose, where input i and tap k go to output i * stride + k * dilation - pad.
 */
window conv_transpose_window(occ_node *node, const occ_value *x, const occ_value *weights,
                             const occ_value *bias);

/* For fixed sizes: the inputs along `axis` that some outputs span, with the padding. */
occ_range window_reach(const window *shape, int axis, occ_range outputs);
/* The window that gives just those outputs, from just those inputs. */
window part_of_window(occ_node *node, window shape, int axis, occ_range outputs);

/* The part of the window at the output position `at` that lies within the input. */
typedef struct {
    occ_index over;   /* variables to reduce over */
    occ_index tap;    /* the position in the kernel */
    occ_index source; /* the position in the input */
    occ_expr *count;  /* of those positions */
} window_taps;
window_taps taps_inside(occ_node *node, const window *shape, occ_index at);

/* For a transposed window: the inputs whose kernels span the output position `at`. */
typedef struct {
    occ_index over, tap, source;
    occ_expr *exists; /* false where that position falls between dilated taps */
} spread_taps;
spread_taps taps_reaching(occ_node *node, const window *shape, occ_index at);

#endif
