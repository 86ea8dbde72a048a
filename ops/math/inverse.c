/* ONNX Runtime's own operator, which exporters are given for torch.inverse. */
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/plugin.h>

#include "inverse_kernel.h"

static const occ_schema schema = {
    .domain = "com.microsoft",
    .name = "Inverse",
    .signature = "(X: T) -> (Y: T) where T: float | double | float16",
    .newest_opset = 1,
};

static void inverse(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_least_rank(node, "X", x, 2);
    occ_expr *size = occ_same(node, occ_dim(x, -1), occ_dim(x, -2),
                              "the matrices in %s must be square", occ_describe(x));
    occ_expr *count = occ_product(node, occ_part(occ_shape_of(x), 0, occ_rank(x) - 2));
    occ_value *y = occ_tensor(node, OCC_DOUBLE, occ_shape_of(x));
    occ_call(node, &occ_inverses_kernel, occ_writes(y),
             occ_reads(occ_converted(node, x, OCC_DOUBLE)),
             occ_scratch(node, OCC_DOUBLE, occ_mul(size, size)), occ_pass(count), occ_pass(size));
    set_rounded_output(node, 0, y);
}

OCC_PLUGIN({.schema = &schema, .since = 1, .define = inverse})
