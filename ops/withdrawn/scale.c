#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static occ_expr *scale_element(occ_node *node, occ_expr *const in[]) {
    return occ_mul(in[0], occ_like(in[0], occ_attr_float(node, "scale")));
}

OCC_PLUGIN({.schema = WITHDRAWN_SCHEMA("Scale", "<scale: float = 1.0>" FLOAT_TO_FLOAT),
            .since = 1,
            .elementwise = scale_element})
