#include <onnxcc/compound.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>

static void dict_vectorizer(occ_node *node) {
    occ_value *map = occ_input(node, 0),
              *vocabulary = list_attribute(node, "int64_vocabulary", "string_vocabulary");
    occ_value *row =
        occ_reshaped(node, vocabulary, OCC_AXES(occ_size(node, 1), occ_count(vocabulary)));
    occ_set_output(node, 0,
                   looked_up(node, row, occ_map_keys(map), occ_map_values(map),
                             occ_integer(node, occ_type_of(map), 0)));
}

OCC_PLUGIN({.schema = &ml_DictVectorizer, .since = 1, .define = dict_vectorizer})
