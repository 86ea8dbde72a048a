#include "random.h"

#include <onnxcc/kit/convert.h>

#include "random_kernel.h"

#define TWO_PI 6.283185307179586

static occ_expr *substream(occ_expr *seed, occ_expr *number) {
    return occ_apply(&occ_random_substream_kernel, OCC_INT64, seed, number);
}

occ_expr *random_seed(occ_node *node) {
    occ_expr *seed;
    if (occ_has_attr(node, "seed")) {
        seed = occ_real(node, OCC_FLOAT, occ_attr_float(node, "seed"));
        seed = occ_cast(occ_bitcast(seed, OCC_UINT32), OCC_INT64);
    } else {
        seed = substream(occ_bitcast(occ_run_seed(node), OCC_INT64),
                         occ_integer(node, OCC_INT64, occ_fresh_number(node)));
    }
    for (int depth = 0; occ_iteration(node, depth); depth++)
        seed = substream(seed, occ_cast(occ_iteration(node, depth), OCC_INT64));
    return seed;
}

occ_expr *uniform_number(occ_expr *seed, occ_expr *position, occ_type type) {
    return occ_apply(type == OCC_DOUBLE ? &occ_random_double_kernel : &occ_random_float_kernel,
                     type, seed, position);
}

static occ_type drawn_type(occ_node *node, occ_type type) {
    if (!occ_is_float(type))
        occ_refuse(node, "the result would be %s, so dtype must name a float type",
                   occ_type_name(type));
    return working_type(type);
}

occ_value *uniform_tensor(occ_node *node, occ_type type, occ_shape shape) {
    occ_index at = occ_index_over(node, shape);
    occ_expr *unit =
        uniform_number(random_seed(node), occ_ravel(node, at, shape), drawn_type(node, type));
    double low = occ_attr_float(node, "low"), high = occ_attr_float(node, "high");
    occ_expr *number = occ_add(occ_mul(unit, occ_like(unit, high - low)), occ_like(unit, low));
    return occ_formula(node, at, occ_cast(number, type));
}

/* By the Box-Muller transform. */
occ_value *normal_tensor(occ_node *node, occ_type type, occ_shape shape) {
    occ_index at = occ_index_over(node, shape);
    occ_expr *seed = random_seed(node), *pair = occ_times(occ_ravel(node, at, shape), 2);
    occ_expr *u = uniform_number(seed, pair, drawn_type(node, type));
    occ_expr *v = uniform_number(seed, occ_plus(pair, 1), drawn_type(node, type));
    occ_expr *radius = occ_sqrt(occ_times(occ_log(occ_sub(occ_like(u, 1), u)), -2));
    occ_expr *standard = occ_mul(radius, occ_unary(OCC_COS, occ_mul(v, occ_like(v, TWO_PI))));
    occ_expr *number = occ_add(occ_mul(standard, occ_like(u, occ_attr_float(node, "scale"))),
                               occ_like(u, occ_attr_float(node, "mean")));
    return occ_formula(node, at, occ_cast(number, type));
}
