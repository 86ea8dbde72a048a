#include "volume.h"

#include <onnxcc/memory.h>

bool read_volume(occ_node *node, convolution *c, conv_axis *deep) {
    conv_layer layer = conv_layer_of(node);
    occ_value *x = layer.sum.x, *w = layer.sum.w, *y = occ_output(node, 0);
    if (occ_rank(x) != 5 || is_of_codes(&layer.sum) || occ_tensor_limit(node) ||
        !occ_known_int(occ_count(w), NULL) || occ_is(occ_count(w), 0))
        return false;
    if (!read_axis(&layer.shape, 0, deep) || !read_last_axes(node, x, layer.shape, y, c))
        return false;
    c->groups = layer.groups;
    if (!repays_kernel(node, y, occ_div(occ_count(w), occ_size(node, c->filters)), TILE_WORK))
        return false;
    c->x = as_float(node, x);
    c->w = as_float(node, w);
    c->bias = as_float(node, layer.sum.bias);
    c->result = layer.sum.result;
    return true;
}

void stack_planes(occ_node *node, convolution *c, const conv_axis *deep) {
    occ_shape volume = occ_shape_of(c->x), image = occ_part(volume, 3, 5);
    occ_shape planes = OCC_AXES(volume.at[0], deep->outputs);
    occ_shape channels = OCC_AXES(occ_size(node, c->groups), occ_size(node, deep->kernel),
                                  occ_size(node, c->channels / c->groups));
    occ_index at = occ_index_over(node, OCC_AXES(occ_product(node, planes), image.at[0],
                                                 image.at[1], occ_product(node, channels)));
    occ_index plane = occ_unravel(at.at[0], planes), channel = occ_unravel(at.at[3], channels);
    occ_expr *depth = occ_sub(
        occ_add(occ_times(plane.at[1], deep->stride), occ_times(channel.at[1], deep->dilation)),
        deep->pad);
    occ_expr *source = occ_add(occ_mul(channel.at[0], channels.at[2]), channel.at[2]);
    occ_expr *element = occ_load(c->x, OCC_AXES(plane.at[0], source, depth, at.at[1], at.at[2]));
    c->x = occ_formula(node, at,
                       occ_select(occ_within(depth, volume.at[2]), element, occ_like(element, 0)));
    c->channels *= deep->kernel;
}
