#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_length(occ_node *node) {
    occ_set_output(node, 0,
                   occ_fill(node, (occ_shape){0}, occ_sequence_length(occ_input(node, 0))));
}

OCC_PLUGIN({.schema = &onnx_SequenceLength, .since = 11, .define = sequence_length})
