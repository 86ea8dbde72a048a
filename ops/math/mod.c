#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static occ_expr *mod_element(occ_node *node, occ_expr *const in[]) {
    bool truncates = flag_attribute(node, "fmod");
    if (!truncates && occ_is_float(occ_expr_type(in[0])) && occ_opset(node) < 28)
        occ_refuse(node, "before opset 28, fmod must be 1 for %s",
                   occ_describe(occ_input(node, 0)));
    return occ_binary(truncates ? OCC_REM : OCC_MOD, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Mod, .since = 10, .elementwise = mod_element})
