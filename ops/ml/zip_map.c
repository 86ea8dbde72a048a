#include <onnxcc/compound.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>

static void zip_map(occ_node *node) {
    occ_value *labels = list_attribute(node, "classlabels_int64s", "classlabels_strings");
    occ_set_output(node, 0, occ_labelled_rows(node, labels, feature_rows(node, 0, OCC_FLOAT)));
}

OCC_PLUGIN({.schema = &ml_ZipMap, .since = 1, .define = zip_map})
