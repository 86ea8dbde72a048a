/* com.acme::Smooth. Load it with `--plugin-dir build/plugins/example`. */
#include <onnxcc/plugin.h>

#include "smooth_kernel.h"

static const occ_schema schema = {
    .domain = "com.acme",
    .name = "Smooth",
    .signature = "<decay: float = 0.9> (x: float) -> (y: float)",
};

static void smooth(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    if (occ_rank(x) == 0)
        occ_refuse(node, "input %s has no axis to smooth along", occ_describe(x));

    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_expr *rows = occ_product(node, occ_part(occ_shape_of(x), 0, occ_rank(x) - 1));
    occ_expr *decay = occ_real(node, OCC_FLOAT, occ_attr_float(node, "decay"));
    occ_call(node, &acme_smooth_kernel, occ_writes(y), occ_reads(x), occ_pass(rows),
             occ_pass(occ_dim(x, -1)), occ_pass(decay));
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &schema, .since = 1, .define = smooth})
