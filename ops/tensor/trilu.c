#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void trilu(occ_node *node) {
    occ_value *x = occ_input(node, 0), *k = occ_input(node, 1);
    check_least_rank(node, "input", x, 2);
    occ_expr *edge = k ? occ_cast(scalar_operand(node, "k", k), OCC_SIZE) : occ_size(node, 0);
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *diagonal = occ_sub(at.at[at.rank - 1], at.at[at.rank - 2]),
             *element = occ_load(x, at);
    occ_expr *is_kept = flag_attribute(node, "upper") ? occ_less_equal(edge, diagonal)
                                                      : occ_less_equal(diagonal, edge);
    occ_set_output(node, 0,
                   occ_formula(node, at, occ_select(is_kept, element, occ_like(element, 0))));
}

OCC_PLUGIN({.schema = &onnx_Trilu, .since = 14, .define = trilu})
