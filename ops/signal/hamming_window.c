#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/signal.h"

/* The coefficients became attributes, with other defaults, in opset 29. */
static void hamming_window(occ_node *node) {
    define_cosine_window(node, occ_attr_float_or(node, "alpha", 25.0 / 46),
                         occ_attr_float_or(node, "beta", 21.0 / 46), 0);
}

OCC_PLUGIN({.schema = &onnx_HammingWindow, .since = 17, .define = hamming_window})
