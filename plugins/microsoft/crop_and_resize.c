/* TensorFlow's CropAndResize, with channels first. */
#include "operators.h"

enum { IMAGES, BOXES, BATCH_INDICES, CROP_SIZE };

/* Where a pixel of a crop lies on one axis of its image. The crop's ends are exactly the box's. */
static occ_expr *source_of(occ_value *boxes, occ_expr *box, int side, occ_expr *pixel,
                           occ_expr *pixels, occ_expr *extent) {
    occ_expr *start = occ_load(boxes, OCC_AXES(box, occ_like(box, side))),
             *end = occ_load(boxes, OCC_AXES(box, occ_like(box, side + 2)));
    occ_type type = occ_type_of(boxes);
    occ_expr *span = occ_cast(occ_plus(extent, -1), type), *last = occ_plus(pixels, -1);
    occ_expr *step = occ_div(occ_mul(occ_sub(end, start), span), occ_cast(last, type));
    occ_expr *within = occ_add(occ_mul(start, span), occ_mul(occ_cast(pixel, type), step));
    occ_expr *middle = occ_mul(occ_mul(occ_add(start, end), occ_like(start, 0.5)), span);
    return occ_select(occ_equals(last, 0), middle,
                      occ_select(occ_equal(pixel, last), occ_mul(end, span), within));
}

/* The element of `x` at `at`, with its axes from `axis` on sampled at `sources`. */
static occ_expr *sampled(occ_value *x, occ_index at, int axis, occ_expr *const sources[],
                         bool is_nearest) {
    if (axis == 4)
        return occ_load(x, at);
    occ_expr *source = sources[axis], *below = occ_unary(OCC_FLOOR, source);
    occ_expr *share = occ_sub(source, below);
    occ_expr *ends[] = {below, occ_unary(OCC_CEIL, source)};
    if (is_nearest)
        ends[0] = occ_select(occ_less(share, occ_like(share, 0.5)), ends[0], ends[1]);
    for (int i = 0; i < 2; i++) {
        occ_expr *place = occ_min(occ_cast(ends[i], OCC_SIZE), occ_plus(occ_dim(x, axis), -1));
        ends[i] = sampled(x, occ_with(at, axis, place), axis + 1, sources, is_nearest);
    }
    return is_nearest ? ends[0] : occ_add(ends[0], occ_mul(occ_sub(ends[1], ends[0]), share));
}

void crop_and_resize(occ_node *node) {
    bool is_nearest = occ_attr_choice(node, "mode", "bilinear|nearest");
    occ_value *x = wide_input(node, IMAGES), *boxes = wide_input(node, BOXES),
              *images = occ_input(node, BATCH_INDICES), *size = occ_input(node, CROP_SIZE);
    check_rank(node, "X", x, 4);
    check_rank(node, "batch_indices", images, 1);
    check_shape(node, "rois", boxes, OCC_AXES(occ_count(images), occ_size(node, 4)));
    check_shape(node, "crop_size", size, OCC_AXES(occ_size(node, 2)));
    occ_shape shape = OCC_AXES(occ_count(images), occ_dim(x, 1));
    for (int side = 0; side < 2; side++) {
        occ_expr *pixels = occ_cast(occ_element(size, side), OCC_SIZE);
        occ_require(node, occ_less(occ_size(node, 0), pixels),
                    "crop_size has %s, but must be positive", occ_show(pixels));
        occ_append(&shape, occ_max(pixels, occ_size(node, 0)));
    }

    occ_index at = occ_index_over(node, shape);
    occ_expr *sources[4] = {0}, *is_inside = occ_integer(node, OCC_BOOL, 1);
    for (int axis = 2; axis < 4; axis++) {
        occ_expr *source = sources[axis] =
            source_of(boxes, at.at[0], axis - 2, at.at[axis], shape.at[axis], occ_dim(x, axis));
        occ_expr *last = occ_cast(occ_plus(occ_dim(x, axis), -1), occ_type_of(x));
        is_inside = occ_and(is_inside, occ_and(occ_less_equal(occ_like(source, 0), source),
                                               occ_less_equal(source, last)));
    }
    occ_expr *image = occ_checked(occ_load(images, OCC_AXES(at.at[0])), occ_dim(x, 0));
    occ_expr *y = sampled(x, occ_with(at, 0, image), 2, sources, is_nearest);
    y = occ_select(is_inside, y, occ_like(y, occ_attr_float(node, "extrapolation_value")));
    set_result(node, 0, occ_formula(node, at, y), occ_type_of(occ_input(node, IMAGES)));
}
