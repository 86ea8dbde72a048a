#include <onnxcc/plugin.h>

#include "common/convert.h"
#include "common/normalise.h"
#include "schemas.h"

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

OCC_PLUGIN({.schema = &onnx_MeanVarianceNormalization,
            .since = 9,
            .define = mean_variance_normalization})
