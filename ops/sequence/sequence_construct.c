#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>

static void sequence_construct(occ_node *node) {
    occ_value **items = occ_allocate(node, (size_t)occ_input_count(node), sizeof(occ_value *));
    for (int i = 0; i < occ_input_count(node); i++)
        items[i] = occ_input(node, i);
    occ_set_output(node, 0,
                   occ_sequence(node, occ_type_of(items[0]), occ_input_count(node), items));
}

OCC_PLUGIN({.schema = &onnx_SequenceConstruct, .since = 11, .define = sequence_construct})
