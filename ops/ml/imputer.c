#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/scores.h>
#include <onnxcc/plugin.h>

static occ_expr *is_missing(occ_node *node, occ_expr *x) {
    if (!occ_is_float(occ_expr_type(x)))
        return occ_equals(occ_cast(x, OCC_INT64), occ_attr_int(node, "replaced_value_int64"));
    occ_expr *marker = occ_like(x, occ_attr_float(node, "replaced_value_float"));
    return occ_or(occ_equal(x, marker), occ_and(occ_is_nan(marker), occ_is_nan(x)));
}

static void imputer(occ_node *node) {
    occ_value *x = occ_input(node, 0),
              *values = list_attribute(node, "imputed_value_floats", "imputed_value_int64s");
    bool has_floats = occ_is_float(occ_type_of(x));
    if (has_floats != occ_is_float(occ_type_of(values)))
        occ_refuse(node, "input %s needs imputed_value_%s", occ_describe(x),
                   has_floats ? "floats" : "int64s");
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *given = occ_load(x, at),
             *imputed =
                 occ_cast(feature_value(node, "the imputed values", values, x, at), occ_type_of(x));
    occ_set_output(node, 0,
                   occ_formula(node, at, occ_select(is_missing(node, given), imputed, given)));
}

OCC_PLUGIN({.schema = &ml_Imputer, .since = 1, .define = imputer})
