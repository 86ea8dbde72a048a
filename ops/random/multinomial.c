#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/cumulative.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/random.h"

/* A sample is the number of classes whose running total of probability a uniform draw passes. */
static void multinomial(occ_node *node) {
    occ_value *logits = occ_input(node, 0);
    check_rank(node, "input", logits, 2);
    occ_type type = stated_type(node);
    if (type != OCC_INT32 && type != OCC_INT64)
        occ_refuse(node, "dtype is %s, but must be int32 or int64", occ_type_name(type));
    occ_expr *last = occ_plus(occ_dim(logits, 1), -1);
    occ_require(node, occ_less_equal(occ_size(node, 0), last), "input %s has no class to draw",
                occ_describe(logits));
    occ_value *chances = occ_build(node, "Softmax", 13, occ_converted(node, logits, OCC_DOUBLE));
    occ_value *totals = running_totals(
        node, chances, (running_total){.axis = occ_size(node, 1), .combine = occ_add});

    occ_shape shape = OCC_AXES(occ_dim(logits, 0), size_attribute(node, "sample_size", 0));
    occ_index at = occ_index_over(node, shape), over = occ_index_over(node, OCC_AXES(last));
    occ_expr *drawn =
        occ_mul(uniform_number(random_seed(node), occ_ravel(node, at, shape), OCC_DOUBLE),
                occ_load(totals, occ_with(at, 1, last)));
    occ_expr *passes = occ_less_equal(occ_load(totals, occ_with(at, 1, over.at[0])), drawn);
    occ_set_output(node, 0, occ_formula(node, at, occ_sum(over, occ_cast(passes, type))));
}

OCC_PLUGIN({.schema = &onnx_Multinomial, .since = 7, .define = multinomial})
