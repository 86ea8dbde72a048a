#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "det_kernel.h"

static void det(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    check_least_rank(node, "X", x, 2);
    occ_expr *size = occ_same(node, occ_dim(x, -1), occ_dim(x, -2),
                              "the matrices in %s must be square", occ_describe(x));
    occ_value *y = occ_tensor(node, OCC_DOUBLE, occ_part(occ_shape_of(x), 0, occ_rank(x) - 2));
    occ_call(node, &occ_determinants_kernel, occ_writes(y),
             occ_reads(occ_converted(node, x, OCC_DOUBLE)),
             occ_scratch(node, OCC_DOUBLE, occ_mul(size, size)), occ_pass(occ_count(y)),
             occ_pass(size));
    set_rounded_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_Det, .since = 11, .define = det})
