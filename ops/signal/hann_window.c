#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/signal.h"

static void hann_window(occ_node *node) {
    define_cosine_window(node, 0.5, 0.5, 0);
}

OCC_PLUGIN({.schema = &onnx_HannWindow, .since = 17, .define = hann_window})
