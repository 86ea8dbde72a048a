#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_at(occ_node *node) {
    occ_value *sequence = occ_input(node, 0);
    occ_expr *position =
        occ_from_end(occ_scalar(node, occ_input(node, 1)), occ_sequence_length(sequence));
    occ_set_output(node, 0, occ_sequence_item(node, sequence, position));
}

OCC_PLUGIN({.schema = &onnx_SequenceAt, .since = 11, .define = sequence_at})
