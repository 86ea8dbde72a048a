#include <onnxcc/plugin.h>

#include "common/operands.h"
#include "schemas.h"

static occ_expr *limit(occ_node *node, const char *name, int position) {
    occ_value *given = attribute_or_input(node, name, position);
    return given ? occ_cast(occ_scalar(node, given), occ_type_of(occ_input(node, 0))) : NULL;
}

/* Where min is above max, max wins. */
static void clip(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_expr *low = limit(node, "min", 1), *high = limit(node, "max", 2);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *raised = low ? occ_max(occ_load(x, at), low) : occ_load(x, at);
    occ_set_output(node, 0, occ_formula(node, at, high ? occ_min(raised, high) : raised));
}

OCC_PLUGIN({.schema = &onnx_Clip, .since = 1, .define = clip})
