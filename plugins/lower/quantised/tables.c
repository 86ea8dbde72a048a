/* Any function of one 8-bit code is a table of 256, which the float nodes themselves fill in. */
#include <math.h>

#include "integer.h"

enum { CODES = 256, MOST_OPERANDS = 3, MOST_NODES = 32 };

static bool is_elementwise(const occ_node *node) {
    static const char *const ops[] = {"Abs",        "Add",
                                      "Atan",       "Ceil",
                                      "Celu",       "Clip",
                                      "Cos",        "Div",
                                      "Elu",        "Erf",
                                      "Exp",        "Floor",
                                      "Gelu",       "HardSigmoid",
                                      "HardSwish",  "LeakyRelu",
                                      "Log",        "Max",
                                      "Min",        "Mish",
                                      "Mul",        "Neg",
                                      "Pow",        "PRelu",
                                      "Reciprocal", "Relu",
                                      "Round",      "Selu",
                                      "Sigmoid",    "Sign",
                                      "Sin",        "Softplus",
                                      "Softsign",   "Sqrt",
                                      "Sub",        "Swish",
                                      "Tanh",       "ThresholdedRelu"};
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
        if (occ_is_op(node, ops[i]))
            return occ_input_count(node) <= MOST_OPERANDS;
    return false;
}

static occ_value *every_real(occ_node *node, occ_coding coding) {
    occ_index at = occ_index_over(node, OCC_AXES(occ_size(node, CODES)));
    occ_expr *code = occ_cast(occ_plus(at.at[0], lowest_code(coding.type)), coding.type);
    return dequantised(node, (coded){occ_formula(node, at, code), coding});
}

typedef struct {
    occ_value *codes; /* that the function reads, once they are met */
    int nodes_left;
} argument;

/* `x` for each code; NULL unless it follows from one tensor of codes and from numbers. */
static occ_value *tabulated(occ_node *reader, occ_value *x, argument *found) {
    if (occ_is_constant(x))
        return occ_is(occ_count(x), 1) ? occ_reshaped(reader, x, (occ_shape){0}) : NULL;
    occ_node *node = occ_producer(x);
    occ_coding coding;
    if (occ_is_op(node, "DequantizeLinear") && coding_of(node, &coding)) {
        found->codes = found->codes ? found->codes : occ_input(node, 0);
        return found->codes == occ_input(node, 0) && !is_wide(coding.type)
                   ? every_real(reader, coding)
                   : NULL;
    }
    if (found->nodes_left-- <= 0 || !is_elementwise(node))
        return NULL;
    occ_value *operands[MOST_OPERANDS] = {0};
    for (int i = 0; i < occ_input_count(node); i++)
        if (occ_input(node, i) && !(operands[i] = tabulated(node, occ_input(node, i), found)))
            return NULL;
    return occ_output(occ_rebuild_node(node, "", occ_input_count(node), operands), 0);
}

static occ_value *looked_up(occ_node *node, occ_value *codes, occ_value *reals, request asked) {
    occ_value *table = clamped_codes(node, quantised_as(node, reals, asked.coding), asked);
    occ_index at = occ_index_over(node, occ_shape_of(codes));
    occ_expr *code = occ_cast(occ_load(codes, at), OCC_SIZE);
    return occ_formula(node, at,
                       occ_load(table, OCC_AXES(occ_plus(code, -lowest_code(occ_type_of(codes))))));
}

occ_value *encode_by_table(occ_node *node, request asked) {
    argument found = {NULL, MOST_NODES};
    occ_value *y = occ_output(node, 0), *reals = tabulated(node, y, &found);
    if (!reals || !found.codes || occ_rank(found.codes) != occ_rank(y))
        return NULL;
    return looked_up(node, found.codes, reals, asked);
}

occ_value *recoded(occ_node *node, coded x, request asked) {
    if (same_coding(x.coding, asked.coding))
        return clamped_codes(node, x.codes, asked);
    if (occ_target_of(node)->is_large) /* which outrun a table */
        return clamped_codes(node, quantised_as(node, dequantised(node, x), asked.coding), asked);
    if (!is_wide(x.coding.type))
        return looked_up(node, x.codes, every_real(node, x.coding), asked);
    occ_index at = occ_index_over(node, occ_shape_of(x.codes));
    occ_expr *steps = occ_plus(occ_cast(occ_load(x.codes, at), OCC_INT32), -x.coding.zero_point);
    double factor = fmin((double)x.coding.scale / asked.coding.scale, 0x1p17);
    return occ_formula(node, at, rescaled(result_for(asked), steps, factor));
}
