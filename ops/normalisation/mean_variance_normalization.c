#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static void mean_variance_normalization(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    axis_set axes = axes_in(node, occ_attr_constant(node, "axes"), occ_rank(x));
    moments found =
        moments_of(node, x, axes.count ? axes : axis_range(node, 0, occ_rank(x), occ_rank(x)));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *deviation = occ_sqrt(occ_load_broadcast(found.variance, at));
    deviation = occ_add(deviation, occ_like(deviation, occ_attr_float_or(node, "epsilon", 1e-9)));
    occ_expr *y = occ_div(occ_sub(occ_load(x, at), occ_load_broadcast(found.mean, at)), deviation);
    occ_set_output(node, 0, occ_formula(node, at, occ_cast(y, occ_type_of(occ_input(node, 0)))));
}

/* The experimental form has flags for its axes, and no epsilon. */
static void early_normalization(occ_node *node) {
    occ_value *x = widened(node, occ_input(node, 0));
    check_least_rank(node, "the input", x, 2);
    int64_t axes[OCC_MAX_RANK], count = 0;
    for (int axis = 0; axis < occ_rank(x); axis++)
        if (axis != 1 || occ_attr_int(node, "across_channels"))
            axes[count++] = axis;
    occ_value *listed = occ_constant(node, OCC_INT64, OCC_AXES(occ_size(node, count)), axes);
    moments found = moments_of(node, x, axes_in(node, listed, occ_rank(x)));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *y = occ_sub(occ_load(x, at), occ_load_broadcast(found.mean, at));
    if (occ_attr_int(node, "normalize_variance"))
        y = occ_div(y, occ_sqrt(occ_load_broadcast(found.variance, at)));
    set_rounded_output(node, 0, occ_formula(node, at, y));
}

OCC_PLUGIN({.schema = EARLY_SCHEMA(
                "MeanVarianceNormalization", 9,
                "<across_channels: int = 0, normalize_variance: int = 1>" FLOAT_TO_FLOAT),
            .since = 1,
            .define = early_normalization},
           {.schema = &onnx_MeanVarianceNormalization,
            .since = 9,
            .define = mean_variance_normalization})
