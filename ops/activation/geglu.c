#include <onnxcc/kit/activations.h>
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *geglu(occ_node *node, occ_expr *const in[]) {
    check_shape(node, "like A, B", occ_input(node, 1), occ_shape_of(occ_input(node, 0)));
    return occ_mul(gelu(in[0], occ_attr_choice(node, "approximate", "none|tanh")), in[1]);
}

OCC_PLUGIN({.schema = &onnx_GeGLU, .since = 29, .elementwise = geglu})
