#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_empty(occ_node *node) {
    occ_type type = occ_has_attr(node, "dtype") ? occ_attr_type(node, "dtype") : OCC_FLOAT;
    occ_set_output(node, 0, occ_sequence(node, type, 0, NULL));
}

OCC_PLUGIN({.schema = &onnx_SequenceEmpty, .since = 11, .define = sequence_empty})
