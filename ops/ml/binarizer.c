#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *binarizer(occ_node *node, occ_expr *const in[]) {
    occ_expr *x = as_real(in[0]);
    return occ_cast(occ_less(occ_like(x, occ_attr_float(node, "threshold")), x),
                    occ_expr_type(in[0]));
}

OCC_PLUGIN({.schema = &ml_Binarizer, .since = 1, .elementwise = binarizer})
