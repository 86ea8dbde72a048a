#include <onnxcc/plugin.h>

#include "schemas.h"

static occ_expr *mod_element(occ_node *node, occ_expr *const in[]) {
    long long fmod = occ_attr_int(node, "fmod");
    if (fmod != 0 && fmod != 1)
        occ_refuse(node, "fmod is %lld, but must be 0 or 1", fmod);
    return occ_binary(fmod ? OCC_REM : OCC_MOD, in[0], in[1]);
}

OCC_PLUGIN({.schema = &onnx_Mod, .since = 10, .elementwise = mod_element})
