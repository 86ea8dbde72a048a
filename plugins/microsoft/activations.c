#include "activations.h"

#include <strings.h>

/* An opset that has the operator, and the defaults of its parameters. */
static const struct {
    const char *name;
    int opset;
    struct {
        const char *name;
        double fallback;
    } parameters[2];
} kinds[] = {
    {"Affine", 9, {{"alpha", 1}, {"beta", 0}}},
    {"Celu", 12, {{"alpha", 1}}},
    {"Elu", 22, {{"alpha", 1}}},
    {"HardSigmoid", 22, {{"alpha", 0.2}, {"beta", 0.5}}},
    {"LeakyRelu", 22, {{"alpha", 0.01}}},
    {"ParametricSoftplus", 9, {{"alpha", 1}, {"beta", 1}}},
    {"Relu", 22, {{0}}},
    {"ScaledTanh", 9, {{"alpha", 1}, {"beta", 1}}},
    {"Selu", 22, {{"alpha", 1.67326319}, {"gamma", 1.05070102}}},
    {"Sigmoid", 22, {{0}}},
    {"Softplus", 22, {{0}}},
    {"Softsign", 22, {{0}}},
    {"Tanh", 22, {{0}}},
    {"ThresholdedRelu", 22, {{"alpha", 1}}},
};

activation activation_named(occ_node *node, const char *name, parameter_reader *read, void *state) {
    const char *choices = "";
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        const char *op = kinds[kind].name;
        choices = occ_format(node, "%s%s%s", choices, kind ? ", " : "", op);
        if (strcasecmp(name, op) != 0)
            continue;
        int count = 0;
        for (; count < 2 && kinds[kind].parameters[count].name; count++) {
            const char *parameter = kinds[kind].parameters[count].name;
            op = occ_format(node, "%s%s%s = %.9g", op, count ? ", " : "<", parameter,
                            read(node, state, parameter, kinds[kind].parameters[count].fallback));
        }
        return (activation){count ? occ_format(node, "%s>", op) : op, kinds[kind].opset};
    }
    occ_refuse(node, "the activation '%s' must be one of %s", name, choices);
}
