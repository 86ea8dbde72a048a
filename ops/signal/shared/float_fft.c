/* Transforms in single precision, with tables that are made here. */
#include <math.h>

#include "float_fft_kernel.h"
#include "signal.h"

/* Shorter ones cost little in double precision, where they round less. */
enum { SHORTEST = 32, LONGEST = 1 << 20, LARGEST_RADIX = 31 };

bool suits_float_transform(occ_expr *length) {
    int64_t rest;
    if (!occ_known_int(length, &rest) || rest < SHORTEST || rest > LONGEST)
        return false;
    for (int radix = 2; radix <= LARGEST_RADIX; radix++)
        while (rest % radix == 0)
            rest /= radix;
    return rest == 1;
}

/* Exact at each quarter turn. */
static void put_root(float *root, int64_t k, int64_t n) {
    double angle = 1.5707963267948966 * (double)(4 * k % n) / (double)n;
    const double c = cos(angle), s = sin(angle), cosines[] = {c, -s, -c, s, c};
    root[0] = (float)cosines[4 * k / n];
    root[1] = (float)cosines[4 * k / n + 1];
}

static occ_value *roots_for(occ_node *node, int64_t n, bool is_real) {
    int64_t count = n + (is_real ? n / 2 + 1 : 0);
    float *roots = occ_allocate(node, (size_t)count, 2 * sizeof *roots);
    for (int64_t k = 0; k < count; k++)
        put_root(roots + 2 * k, k < n ? k : k - n, k < n ? n : 2 * n);
    return occ_constant(node, OCC_FLOAT, OCC_AXES(occ_size(node, 2 * count)), roots);
}

/* `x` is [..., 2 n] if it is real, and otherwise [..., n, 2]. */
static occ_value *call_transform(occ_node *node, occ_value *x, int64_t n, bool is_real) {
    enum { FEWEST_FOR_VECTORS = 3 };
    const occ_target *target = occ_target_of(node);
    occ_shape others = occ_part(occ_shape_of(x), 0, occ_rank(x) - (is_real ? 1 : 2));
    occ_expr *lines = occ_product(node, others);
    bool has_vectors =
        target->is_large && !occ_is(occ_less(lines, occ_size(node, FEWEST_FOR_VECTORS)), 1);
    occ_value *y =
        occ_tensor(node, OCC_FLOAT,
                   occ_join(others, OCC_AXES(occ_size(node, n + is_real), occ_size(node, 2))));
    occ_expr *work = occ_size(node, has_vectors ? (4 * n + 4) * target->lanes : 2 * n);
    occ_call(node, has_vectors ? vector_fft() : &occ_float_fft_kernel, occ_writes(y), occ_reads(x),
             occ_scratch(node, OCC_FLOAT, work), occ_reads_weights(roots_for(node, n, is_real)),
             occ_pass(lines), occ_pass(occ_size(node, n)), occ_pass(occ_size(node, is_real)));
    return y;
}

occ_value *float_transform(occ_node *node, occ_value *lines, bool is_real) {
    int64_t length = occ_estimate(occ_dim(lines, -2));
    if (!is_real || length % 2)
        return call_transform(node, lines, length, false);
    occ_index at = occ_index_over(node, occ_part(occ_shape_of(lines), 0, occ_rank(lines) - 1));
    occ_value *samples =
        occ_formula(node, at, occ_load(lines, occ_join(at, OCC_AXES(occ_size(node, 0)))));
    return call_transform(node, samples, length / 2, true);
}
