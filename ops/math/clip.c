#include <float.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/operands.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static double largest_float(occ_type type) {
    switch (type) {
    case OCC_FLOAT16: return 0x1.ffcp15;
    case OCC_BFLOAT16: return 0x1.fep127;
    case OCC_FLOAT: return FLT_MAX;
    default: return DBL_MAX;
    }
}

/* One that is omitted is the type's last finite value, which no integer passes. */
static occ_expr *limit(occ_node *node, const char *name, int position, int sign) {
    occ_type type = occ_type_of(occ_input(node, 0));
    occ_value *given = attribute_or_input(node, name, position);
    if (given)
        return occ_cast(scalar_operand(node, name, given), type);
    return occ_is_float(type) ? occ_real(node, type, sign * largest_float(type)) : NULL;
}

/* Where min is above max, max wins. */
static void clip(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_expr *low = limit(node, "min", 1, -1), *high = limit(node, "max", 2, 1);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *raised = low ? occ_max(occ_load(x, at), low) : occ_load(x, at);
    occ_set_output(node, 0, occ_formula(node, at, high ? occ_min(raised, high) : raised));
}

OCC_PLUGIN({.schema = &onnx_Clip, .since = 1, .define = clip})
