#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Zero and NaN give themselves. */
static occ_expr *sign_element(occ_node *node, occ_expr *const in[]) {
    (void)node;
    occ_expr *x = in[0], *zero = occ_like(x, 0);
    occ_expr *otherwise =
        occ_is_signed(occ_expr_type(x)) ? occ_select(occ_less(x, zero), occ_like(x, -1), x) : x;
    return occ_select(occ_less(zero, x), occ_like(x, 1), otherwise);
}

OCC_PLUGIN({.schema = &onnx_Sign, .since = 9, .elementwise = sign_element})
