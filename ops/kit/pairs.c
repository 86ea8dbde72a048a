#include <onnxcc/kit/pairs.h>

#include "bytes_kernel.h"

bool holds_complex(const occ_value *x) {
    return occ_type_of(x) == OCC_COMPLEX64 || occ_type_of(x) == OCC_COMPLEX128;
}

static occ_value *same_bytes(occ_node *node, occ_value *x, occ_type type, occ_shape shape) {
    occ_value *y = occ_tensor(node, type, shape);
    occ_call(node, &occ_copy_bytes_kernel, occ_writes(y), occ_reads(x),
             occ_pass(occ_times(occ_count(y), occ_type_bits(type) / 8)));
    return y;
}

occ_value *as_pairs(occ_node *node, occ_value *x) {
    return same_bytes(node, x, occ_type_of(x) == OCC_COMPLEX64 ? OCC_FLOAT : OCC_DOUBLE,
                      occ_join(occ_shape_of(x), OCC_AXES(occ_size(node, 2))));
}

occ_value *from_pairs(occ_node *node, occ_value *pairs) {
    return same_bytes(node, pairs, occ_type_of(pairs) == OCC_FLOAT ? OCC_COMPLEX64 : OCC_COMPLEX128,
                      occ_part(occ_shape_of(pairs), 0, occ_rank(pairs) - 1));
}

occ_value *mapped_by_parts(occ_node *node, occ_value *x, linear_map *map, const void *settings) {
    if (!holds_complex(x))
        return map(node, x, settings);
    occ_value *pairs = as_pairs(node, x), *parts[2];
    for (int i = 0; i < 2; i++) {
        occ_index at = occ_index_over(node, occ_shape_of(x));
        parts[i] = map(
            node, occ_formula(node, at, occ_load(pairs, occ_join(at, OCC_AXES(occ_size(node, i))))),
            settings);
    }
    occ_index at = occ_index_over(node, occ_shape_of(parts[0])),
              part = occ_index_over(node, OCC_AXES(occ_size(node, 2)));
    occ_expr *element =
        occ_select(occ_equals(part.at[0], 0), occ_load(parts[0], at), occ_load(parts[1], at));
    return from_pairs(node, occ_formula(node, occ_join(at, part), element));
}
