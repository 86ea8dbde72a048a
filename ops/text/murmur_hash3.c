/* ONNX Runtime's own operator, which skl2onnx writes for scikit-learn's FeatureHasher. */
#include <onnxcc/plugin.h>

#include "murmur_hash3_kernel.h"

static const occ_schema schema = {
    .domain = "com.microsoft",
    .name = "MurmurHash3",
    .signature = "<positive: int = 1, seed: int = 0>"
                 " (X: int32 | uint32 | int64 | uint64 | float | double | string)"
                 " -> (Y: int32 | uint32)",
    .newest_opset = 1,
};

static occ_expr *hash_of(occ_node *node, occ_expr *x, occ_type type) {
    occ_expr *seed = occ_integer(node, OCC_UINT32, (uint32_t)occ_attr_int(node, "seed"));
    if (type == OCC_STRING)
        return occ_apply(&occ_murmur_text_kernel, OCC_UINT32, x, seed);
    int bytes = occ_type_bits(type) / 8;
    occ_expr *bits = occ_cast(occ_bitcast(x, bytes == 4 ? OCC_UINT32 : OCC_UINT64), OCC_UINT64);
    return occ_apply(&occ_murmur_number_kernel, OCC_UINT32, bits, occ_size(node, bytes), seed);
}

static void murmur_hash3(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *hash = hash_of(node, occ_load(x, at), occ_type_of(x));
    if (occ_attr_int(node, "positive") != 1)
        hash = occ_bitcast(hash, OCC_INT32);
    occ_set_output(node, 0, occ_formula(node, at, hash));
}

OCC_PLUGIN({.schema = &schema, .since = 1, .define = murmur_hash3})
