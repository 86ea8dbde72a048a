#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *swiglu(occ_node *node, occ_expr *const in[]) {
    check_shape(node, "like A, B", occ_input(node, 1), occ_shape_of(occ_input(node, 0)));
    occ_expr *gate = sigmoid(occ_mul(in[0], occ_like(in[0], occ_attr_float(node, "alpha"))));
    return occ_mul(occ_mul(in[0], gate), in[1]);
}

OCC_PLUGIN({.schema = &onnx_SwiGLU, .since = 28, .elementwise = swiglu})
