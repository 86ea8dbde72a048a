#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_insert(occ_node *node) {
    occ_value *sequence = occ_input(node, 0), *given = occ_input(node, 2);
    occ_expr *length = occ_sequence_length(sequence);
    occ_expr *position = given ? occ_from_end(occ_scalar(node, given), length) : length;
    occ_set_output(node, 0, occ_sequence_with(node, sequence, position, occ_input(node, 1)));
}

OCC_PLUGIN({.schema = &onnx_SequenceInsert, .since = 11, .define = sequence_insert})
