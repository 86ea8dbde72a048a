/* The operands of a Pad node, at any opset. */
#ifndef ONNXCC_KIT_PADDING_H
#define ONNXCC_KIT_PADDING_H

#include <onnxcc/plugin.h>

typedef enum { PAD_CONSTANT, PAD_REFLECT, PAD_EDGE, PAD_WRAP } pad_mode;

/* For every axis of the input. */
typedef struct {
    occ_shape begin, end;
} pad_amounts;

pad_mode pad_mode_of(occ_node *pad);
pad_amounts pad_amounts_of(occ_node *pad);
occ_expr *pad_value_of(occ_node *pad);

#endif
