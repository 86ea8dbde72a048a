/* Convolutions of floats: chooses a method. */
#include "convolution.h"
#include "fusions.h"
#include "products.h"
#include "volume.h"

occ_value *convolve(occ_node *node, const convolution *c) {
    if (is_depthwise(c))
        return convolve_depthwise(node, c, NULL, false);
    occ_value *y = convolve_thin_groups(node, c);
    y = y ? y : convolve_in_bfloat(node, c);
    y = y ? y : convolve_by_winograd(node, c);
    return y ? y : convolve_directly(node, c);
}

/* A pointwise convolution of a single pixel, as in a squeeze-and-excitation block. */
static bool is_dense_layer(const convolution *c) {
    return is_pointwise(c) && c->groups == 1 && occ_is_constant(c->w) &&
           occ_is(occ_dim(c->x, 1), 1) && occ_is(occ_dim(c->x, 2), 1);
}

static occ_value *as_matrix(occ_node *node, occ_value *filters) {
    occ_value *rows = occ_reshaped(node, filters, occ_part(occ_shape_of(filters), 0, 2));
    return occ_transposed(node, rows, (const int[]){1, 0});
}

static occ_value *as_dense_layer(occ_node *node, const convolution *c) {
    weighted_sum sum = {.x = occ_reshaped(node, c->x, OCC_AXES(occ_dim(c->x, 0), occ_dim(c->w, 1))),
                        .w = as_matrix(node, c->w),
                        .bias = c->bias,
                        .narrow.stored =
                            c->narrow.stored ? as_matrix(node, c->narrow.stored) : NULL,
                        .result = c->result};
    return matrix_product(node, (occ_shape){0}, &sum);
}

static bool fuse_with_depthwise(occ_node *node, const convolution *first) {
    if (!is_pointwise(first) || first->narrow.stored || first->groups > 1 ||
        first->down.stride > 1 || first->across.stride > 1 || first->result.type != OCC_FLOAT)
        return false;
    occ_value *y = occ_output(node, 0), *silu = silu_after(y), *between = silu ? silu : y;
    occ_node *next = followed_by(between, CONV_LAYER);
    convolution second;
    if (!next || !has_operand(next, 0, between) || conv_layer_of(next).is_transposed ||
        !read_convolution(node, next, &second) || !is_depthwise(&second) ||
        !occ_is_constant(second.w))
        return false;
    replace_with_image(node, occ_output(next, 0), convolve_depthwise(node, &second, first, silu));
    return true;
}

void fuse_conv(occ_node *node) {
    convolution c;
    if (conv_layer_of(node).is_transposed || !read_convolution(node, node, &c))
        return;
    if (is_dense_layer(&c))
        replace_with_result(node, occ_output(node, 0), as_dense_layer(node, &c));
    else if (!fuse_with_depthwise(node, &c))
        replace_with_image(node, occ_output(node, 0), convolve(node, &c));
}

void fuse_volume_conv(occ_node *node) {
    convolution c;
    conv_axis deep;
    if (conv_layer_of(node).is_transposed || !read_volume(node, &c, &deep))
        return;
    stack_planes(node, &c, &deep);
    occ_shape w = occ_shape_of(c.w), y = occ_shape_of(occ_output(node, 0));
    c.w = occ_reshaped(node, occ_transposed(node, c.w, (const int[]){0, 2, 1, 3, 4}),
                       OCC_AXES(w.at[0], occ_mul(w.at[1], w.at[2]), w.at[3], w.at[4]));
    occ_value *planes = occ_reshaped(node, convolve(node, &c),
                                     OCC_AXES(y.at[0], y.at[2], y.at[3], y.at[4], y.at[1]));
    replace_with_result(node, occ_output(node, 0),
                        occ_transposed(node, planes, (const int[]){0, 4, 1, 2, 3}));
}
