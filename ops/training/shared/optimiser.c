#include "optimiser.h"

enum { RATE, TURN, FIRST_TENSOR };

occ_expr *coefficient(occ_node *node, const char *name, occ_expr *x) {
    return occ_like(x, occ_attr_float(node, name));
}

/* `operands` are the tensor, its gradient and its averages. */
static trained_element element_at(occ_node *node, occ_value *const operands[], int averages,
                                  occ_index at) {
    occ_expr *x = occ_load_broadcast(operands[0], at);
    trained_element each = {
        .rate = occ_cast(occ_scalar(node, occ_input(node, RATE)), occ_expr_type(x)),
        .turn = occ_cast(occ_scalar(node, occ_input(node, TURN)), occ_expr_type(x)),
        .x = x,
        .gradient = occ_add(occ_mul(coefficient(node, "norm_coefficient", x), x),
                            occ_load_broadcast(operands[1], at))};
    for (int i = 0; i < averages; i++)
        each.averages[i] = occ_load_broadcast(operands[2 + i], at);
    return each;
}

void define_optimiser(occ_node *node, int averages, void (*update)(occ_node *, trained_element *)) {
    int given = occ_input_count(node) - FIRST_TENSOR, count = given / (2 + averages);
    if (given % (2 + averages) != 0 || occ_output_count(node) != count * (1 + averages))
        occ_refuse(
            node,
            "each tensor needs %d inputs after R and T, and %d outputs, but there are %d and %d",
            2 + averages, 1 + averages, given, occ_output_count(node));
    for (int tensor = 0; tensor < count; tensor++) {
        occ_value *operands[2 + MOST_AVERAGES] = {0};
        for (int i = 0; i < 2 + averages; i++)
            operands[i] = occ_input(node, FIRST_TENSOR + i * count + tensor);
        occ_index at = occ_index_over(node, occ_broadcast(node, 2 + averages, operands));
        trained_element each = element_at(node, operands, averages, at);
        update(node, &each);
        occ_set_output(node, tensor, occ_formula(node, at, each.x));
        for (int i = 0; i < averages; i++)
            occ_set_output(node, (1 + i) * count + tensor, occ_formula(node, at, each.averages[i]));
    }
}
