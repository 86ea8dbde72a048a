/* A BatchNormalization that follows a Conv goes into its weights and bias. */
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/normalise.h>
#include <onnxcc/plugin.h>

static bool has_constant_operands(const occ_node *node) {
    for (int i = 1; i < occ_input_count(node); i++)
        if (occ_input(node, i) && !occ_is_constant(occ_input(node, i)))
            return false;
    return true;
}

static void fold_into_conv(occ_node *norm) {
    occ_node *conv = occ_producer(occ_input(norm, 0));
    if (!occ_is_op(conv, "Conv") || occ_only_reader(occ_input(norm, 0)) != norm ||
        !has_constant_operands(conv) || !has_constant_operands(norm) ||
        occ_attr_int_or(norm, "training_mode", occ_wants_output(norm, 1)) ||
        !occ_attr_int_or(norm, "spatial", 1))
        return;
    occ_value *weights = occ_input(conv, 1), *bias = occ_input(conv, 2), *parameters[4];
    occ_type type = occ_type_of(weights);
    if (type != working_type(type)) /* narrow weights would be rounded a second time */
        return;
    for (int i = 0; i < 4; i++)
        parameters[i] = occ_converted(norm, occ_input(norm, 1 + i), type);
    occ_value *factors =
        scaled_and_shifted(norm, inverse_deviation(norm, parameters[3]), parameters[0], NULL);

    occ_index at = occ_index_over(norm, occ_shape_of(weights)), filter = occ_part(at, 0, 1);
    weights = occ_formula(norm, at, occ_mul(occ_load(weights, at), occ_load(factors, filter)));
    occ_expr *gap = occ_sub(bias ? occ_load(bias, filter) : occ_real(norm, type, 0),
                            occ_load(parameters[2], filter));
    bias = occ_formula(
        norm, filter,
        occ_add(occ_mul(gap, occ_load(factors, filter)), occ_load(parameters[1], filter)));
    occ_replace(norm, occ_output(norm, 0),
                occ_rebuild(conv, "", occ_input(conv, 0), weights, bias));
}

static const occ_fusion fusions[] = {{"BatchNormalization", OCC_CANONICALISE, fold_into_conv}, {0}};

OCC_MODULE(.fusions = fusions)
