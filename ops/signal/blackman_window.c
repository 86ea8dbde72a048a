#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "shared/signal.h"

static void blackman_window(occ_node *node) {
    define_cosine_window(node, 0.42, 0.5, 0.08);
}

OCC_PLUGIN({.schema = &onnx_BlackmanWindow, .since = 17, .define = blackman_window})
