/* For fusions: the nodes after a value that treat each index of one axis, a frame, by itself. They
 * can run on a few frames at a time, in a loop, so that only their result is ever stored whole. */
#ifndef ONNXCC_KIT_FRAMES_H
#define ONNXCC_KIT_FRAMES_H

#include <onnxcc/plugin.h>

typedef struct frame_chain frame_chain;

/* Follows `x` to the smallest value that all of it flows through, which may be `x` itself. */
frame_chain *chain_after(occ_node *node, occ_value *x, int axis);
occ_value *chain_end(const frame_chain *chain);

/* Gives the output of a node like `model` on these inputs, or NULL to have that node built. */
typedef occ_value *frame_shortcut(occ_node *model, occ_value *const inputs[]);
/* What the end is for `frames`, which are some of those of `x`. `shortcut` may be NULL. */
occ_value *chain_on_frames(const frame_chain *chain, occ_value *frames, frame_shortcut *shortcut);
/* The whole end, from such results as a loop gathers them. The last may have frames to spare. */
occ_value *chain_of_blocks(const frame_chain *chain, occ_value *blocks);

#endif
