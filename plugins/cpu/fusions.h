/* Each of these replaces a layer, and perhaps the next, with calls of tuned kernels. */
#ifndef ONNXCC_CPU_FUSIONS_H
#define ONNXCC_CPU_FUSIONS_H

#include <onnxcc/plugin.h>

void fuse_attention(occ_node *node);
void fuse_block_product(occ_node *node);
void fuse_conv(occ_node *node);
void fuse_conv_of_codes(occ_node *node);
void fuse_conv_transpose(occ_node *node);
void fuse_volume_conv(occ_node *node);
void fuse_volume_conv_transpose(occ_node *node);
void fuse_product(occ_node *node);
void fuse_product_of_codes(occ_node *node);
void fuse_gru(occ_node *node);
void fuse_lstm(occ_node *node);
void fuse_softmax(occ_node *node);

/* The activations of block products; see kernels/block_shape.h. */
#define ROUNDED_BLOCKS "onnxcc::RoundedBlocks"
void define_rounded_blocks(occ_node *node);

#endif
