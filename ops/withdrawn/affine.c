#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static occ_expr *affine_element(occ_node *node, occ_expr *const in[]) {
    occ_expr *scaled = occ_mul(in[0], occ_like(in[0], occ_attr_float(node, "alpha")));
    return occ_add(scaled, occ_like(scaled, occ_attr_float(node, "beta")));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("Affine",
                                       "<alpha: float = 1.0, beta: float = 0.0>" FLOAT_TO_FLOAT),
            .since = 1,
            .elementwise = affine_element})
