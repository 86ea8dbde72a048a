#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_erase(occ_node *node) {
    occ_value *sequence = occ_input(node, 0), *given = occ_input(node, 1);
    occ_expr *position = given ? occ_scalar(node, given) : occ_size(node, -1);
    occ_set_output(node, 0,
                   occ_sequence_without(node, sequence,
                                        occ_from_end(position, occ_sequence_length(sequence))));
}

OCC_PLUGIN({.schema = &onnx_SequenceErase, .since = 11, .define = sequence_erase})
