/* Each of these replaces a node, and perhaps some that follow, with calls of tuned kernels. */
#ifndef ONNXCC_CPU_FUSIONS_H
#define ONNXCC_CPU_FUSIONS_H

#include <onnxcc/plugin.h>

void fuse_attention(occ_node *node);
void fuse_conv(occ_node *node);
void fuse_conv_integer(occ_node *node);
void fuse_conv_transpose(occ_node *node);
void fuse_volume_conv(occ_node *node);
void fuse_volume_conv_transpose(occ_node *node);
void fuse_gemm(occ_node *node);
void fuse_integer_conv(occ_node *node);
void fuse_matmul(occ_node *node);
void fuse_matmul_integer(occ_node *node);
void fuse_softmax(occ_node *node);

#endif
