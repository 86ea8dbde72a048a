/* Breaks occ_replace's rule: -x becomes (b - x) - b, where the model makes b after -x. */
#include <onnxcc/plugin.h>

static void read_later_value(occ_node *root) {
    occ_value *old = occ_output(root, 0);
    occ_index at = occ_index_over(root, occ_shape_of(old));
    occ_expr *b = occ_load(occ_input(occ_only_reader(old), 1), at);
    occ_expr *element = occ_sub(occ_sub(b, occ_load(occ_input(root, 0), at)), b);
    occ_replace(root, old, occ_formula(root, at, element));
}

static const occ_fusion fusions[] = {{"Neg", OCC_CANONICALISE, read_later_value}, {0}};

OCC_MODULE(.fusions = fusions)
