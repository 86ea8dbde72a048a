#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void softmax_cross_entropy_loss(occ_node *node) {
    check_least_rank(node, "scores", occ_input(node, 0), 2);
    (void)occ_attr_choice(node, "reduction", "none|sum|mean");
    const char *ignored = occ_has_attr(node, "ignore_index")
                              ? occ_format(node, ", ignore_index = %lld",
                                           (long long)occ_attr_int(node, "ignore_index"))
                              : "";
    const char *loss = occ_format(node, "NegativeLogLikelihoodLoss<reduction = \"%s\"%s>",
                                  occ_attr_string(node, "reduction"), ignored);
    occ_value *logs = occ_build(node, "LogSoftmax<axis = 1>", 13, working_input(node, 0));
    set_rounded_output(node, 0,
                       occ_build(node, loss, 13, logs, occ_input(node, 1), working_input(node, 2)));
    set_rounded_output(node, 1, logs);
}

OCC_PLUGIN({.schema = &onnx_SoftmaxCrossEntropyLoss,
            .since = 12,
            .define = softmax_cross_entropy_loss})
