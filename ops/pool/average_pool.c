#include <onnxcc/plugin.h>

#include "common/pool.h"
#include "common/reduce.h"
#include "schemas.h"

/* With ceil_mode a window can reach beyond the pads, and the spec does not say whether that part
 * counts. PyTorch and ONNX Runtime leave it out. ONNX's own results, which cover only dilated
 * windows, count it; PyTorch has no such windows. */
static occ_expr *count_with_pads(occ_node *node, pool each) {
    window padded = each.shape;
    for (int axis = 0; axis < padded.rank; axis++) {
        if (!occ_is(padded.dilations.at[axis], 1))
            return occ_product(node, padded.kernel);
        padded.input.at[axis] = occ_add(
            padded.input.at[axis], occ_add(padded.pads_begin.at[axis], padded.pads_end.at[axis]));
        padded.pads_begin.at[axis] = occ_size(node, 0);
    }
    return taps_inside(node, &padded, occ_part(each.at, 2, each.at.rank)).count;
}

static void average_pool(occ_node *node) {
    pool each = pool_over(node);
    occ_expr *count = occ_attr_int_or(node, "count_include_pad", 0) ? count_with_pads(node, each)
                                                                    : each.taps.count;
    occ_set_output(
        node, 0, occ_formula(node, each.at, average(occ_sum(each.taps.over, each.element), count)));
}

OCC_PLUGIN({.schema = &onnx_AveragePool, .since = 1, .define = average_pool})
