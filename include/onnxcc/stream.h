/* --stream: a model for whole signals runs on one block of time after another.
 *
 * Formulas, assignments and counted loops need nothing from here, for their indices tell what they
 * read. A kernel's do not, so its operator declares a window. */
#ifndef ONNXCC_STREAM_H
#define ONNXCC_STREAM_H

#include <onnxcc/plugin.h>

OCC_API bool occ_is_streamed(const occ_node *node);
/* The axis along which `x` grows with the whole signal; -1 if there is none, or `x` is NULL. */
OCC_API int occ_time_axis(const occ_value *x);
/* In OCC_SIGNALS: the most steps that `x` has along that axis in one block. */
OCC_API int64_t occ_block_steps(const occ_value *x);

/* Says that step t of each output follows from the `span` steps from t * stride on of the inputs
 * that have a time axis, and in the same way for every t. The core then defines the node again, on
 * just the steps that a block needs. It does nothing unless an input has a time axis. */
OCC_API void occ_declare_window(occ_node *node, int64_t stride, int64_t span);
/* For a node with a window of 1 and a loop along time: that `input`, which has `shape` and is 0 if
 * omitted, takes what `output` holds after the steps before. A fusion can then serve the node on
 * each block. If its inputs are delayed, the core streams the loop itself instead. */
OCC_API void occ_declare_carried(occ_node *node, int input, int output, occ_shape shape);

#endif
