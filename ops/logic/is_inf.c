#include <math.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *is_inf_element(occ_node *node, occ_expr *const in[]) {
    occ_expr *found = occ_integer(node, OCC_BOOL, false);
    if (flag_attribute(node, "detect_positive"))
        found = occ_or(found, occ_equal(in[0], occ_like(in[0], INFINITY)));
    if (flag_attribute(node, "detect_negative"))
        found = occ_or(found, occ_equal(in[0], occ_like(in[0], -INFINITY)));
    return found;
}

OCC_PLUGIN({.schema = &onnx_IsInf, .since = 10, .elementwise = is_inf_element})
