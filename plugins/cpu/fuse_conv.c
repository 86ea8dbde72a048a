/* Conv: chooses a kernel, and the neighbours that it takes in. */
#include "convolution.h"
#include "fusions.h"
#include "products.h"
#include "volume.h"

occ_value *convolve(occ_node *node, const convolution *c) {
    if (is_depthwise(c))
        return convolve_depthwise(node, c, NULL, false);
    occ_value *y = convolve_thin_groups(node, c);
    y = y ? y : convolve_by_winograd(node, c);
    return y ? y : convolve_directly(node, c);
}

/* A pointwise convolution of a single pixel, as in a squeeze-and-excitation block. */
static bool is_dense_layer(const convolution *c) {
    return is_pointwise(c) && c->groups == 1 && occ_is_constant(c->w) &&
           occ_is(occ_dim(c->x, 1), 1) && occ_is(occ_dim(c->x, 2), 1);
}

static occ_value *as_dense_layer(occ_node *node, const convolution *c) {
    occ_expr *channels = occ_dim(c->w, 1);
    occ_value *x = occ_reshaped(node, c->x, OCC_AXES(occ_dim(c->x, 0), channels));
    occ_value *w = occ_reshaped(node, c->w, OCC_AXES(occ_dim(c->w, 0), channels));
    narrow_weights narrow = c->narrow;
    if (narrow.stored)
        narrow = narrow_weights_behind(occ_reshaped(node, narrow.stored, occ_shape_of(w)), true);
    w = occ_transposed(node, w, (const int[]){1, 0});
    return matrix_product(node, (occ_shape){0}, x, w, narrow, c->bias, c->bounds);
}

static bool fuse_with_depthwise(occ_node *node, const convolution *first) {
    if (!is_pointwise(first) || first->narrow.stored || first->groups > 1 ||
        first->down.stride > 1 || first->across.stride > 1 ||
        occ_type_of(first->bounds.result) != OCC_FLOAT)
        return false;
    occ_value *silu = silu_after(first->bounds.result),
              *between = silu ? silu : first->bounds.result;
    occ_node *next = followed_by(between, "Conv");
    convolution second;
    if (!next || !has_operand(next, 0, between) || !read_convolution(node, next, &second) ||
        !is_depthwise(&second) || !occ_is_constant(second.w))
        return false;
    second.bounds = clamp_after(occ_output(next, 0));
    replace_with_image(node, second.bounds.result, convolve_depthwise(node, &second, first, silu));
    return true;
}

void fuse_conv(occ_node *node) {
    convolution c;
    if (!read_convolution(node, node, &c))
        return;
    c.bounds = clamp_after(occ_output(node, 0));
    if (is_dense_layer(&c))
        replace_with_result(node, c.bounds.result, as_dense_layer(node, &c));
    else if (!fuse_with_depthwise(node, &c))
        replace_with_image(node, c.bounds.result, convolve(node, &c));
}

void fuse_volume_conv(occ_node *node) {
    convolution c;
    conv_axis deep;
    if (!read_volume(node, &c, &deep))
        return;
    stack_planes(node, &c, &deep);
    occ_shape w = occ_shape_of(c.w), y = occ_shape_of(occ_output(node, 0));
    c.w = occ_reshaped(node, occ_transposed(node, c.w, (const int[]){0, 2, 1, 3, 4}),
                       OCC_AXES(w.at[0], occ_mul(w.at[1], w.at[2]), w.at[3], w.at[4]));
    c.bounds = clamp_after(occ_output(node, 0));
    occ_value *planes = occ_reshaped(node, convolve(node, &c),
                                     OCC_AXES(y.at[0], y.at[2], y.at[3], y.at[4], y.at[1]));
    replace_with_result(node, c.bounds.result,
                        occ_transposed(node, planes, (const int[]){0, 4, 1, 2, 3}));
}
