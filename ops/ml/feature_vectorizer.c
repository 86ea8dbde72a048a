#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* An input's rows, cut or padded with zeros to `width`. */
static occ_value *fitted_rows(occ_node *node, occ_value *x, int64_t width) {
    check_least_rank(node, "X", x, 1);
    if (width < 0 || width > INT32_MAX)
        occ_refuse(node, "%lld in inputdimensions is out of range", (long long)width);
    x = occ_build(node, occ_rank(x) == 1 ? "Flatten<axis = 0>" : "Flatten", 13, x);
    occ_index at = occ_index_over(node, OCC_AXES(occ_dim(x, 0), occ_size(node, width)));
    occ_expr *given = occ_cast(occ_load(x, at), OCC_FLOAT);
    return occ_formula(node, at,
                       occ_select(occ_less(at.at[1], occ_dim(x, 1)), given, occ_like(given, 0)));
}

static void feature_vectorizer(occ_node *node) {
    occ_ints widths = occ_attr_ints(node, "inputdimensions");
    if (widths.count != occ_input_count(node))
        occ_refuse(node, "inputdimensions must have a value for each of %d inputs, but has %d",
                   occ_input_count(node), widths.count);
    occ_value **parts = occ_allocate(node, (size_t)widths.count, sizeof *parts);
    for (int i = 0; i < widths.count; i++)
        parts[i] = fitted_rows(node, occ_input(node, i), widths.at[i]);
    occ_set_output(
        node, 0,
        occ_output(occ_build_node(node, "Concat<axis = 1>", 13, 1, widths.count, parts), 0));
}

OCC_PLUGIN({.schema = &ml_FeatureVectorizer, .since = 1, .define = feature_vectorizer})
