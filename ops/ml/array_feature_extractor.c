#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void array_feature_extractor(occ_node *node) {
    occ_value *x = occ_input(node, 0), *indices = occ_input(node, 1);
    check_least_rank(node, "X", x, 1);
    if (occ_rank(x) == 1)
        x = occ_reshaped(node, x, OCC_AXES(occ_size(node, 1), occ_count(x)));
    indices = occ_reshaped(node, indices, OCC_AXES(occ_count(indices)));
    occ_set_output(node, 0, occ_build(node, "Gather<axis = -1>", 13, x, indices));
}

OCC_PLUGIN({.schema = &ml_ArrayFeatureExtractor, .since = 1, .define = array_feature_extractor})
