/* Resampling a tensor along its axes, for Resize and Upsample. */
#ifndef ONNXCC_OPS_RESAMPLE_H
#define ONNXCC_OPS_RESAMPLE_H

#include <onnxcc/plugin.h>

typedef enum { RESAMPLE_NEAREST, RESAMPLE_LINEAR, RESAMPLE_CUBIC } resample_mode;

/* How a position in the output maps to one in the input. */
typedef enum {
    MAP_HALF_PIXEL,
    MAP_PYTORCH_HALF_PIXEL,
    MAP_ALIGN_CORNERS,
    MAP_ASYMMETRIC,
    MAP_CROP,
    MAP_HALF_PIXEL_SYMMETRIC,
    MAP_HALF_PIXEL_FOR_NEAREST
} coordinate_map;

typedef enum {
    NEAREST_HALF_DOWN,
    NEAREST_HALF_UP,
    NEAREST_FLOOR,
    NEAREST_CEIL,
    NEAREST_BY_SCALE /* before opset 11: up when shrinking, and otherwise down */
} nearest_rule;

typedef struct {
    occ_expr *size; /* of the output; NULL for an axis that stays as it is */
    /* The scale is `grown / original`: two sizes where it is such a fraction, else two floats. */
    occ_expr *grown, *original;
    occ_expr *crop_start, *crop_end; /* doubles, for MAP_CROP */
} resampled_axis;

typedef struct {
    resample_mode mode;
    coordinate_map map;
    nearest_rule nearest;
    bool antialias, exclude_outside;
    double cubic_coefficient, extrapolation;
    resampled_axis axes[OCC_MAX_RANK];
} resampling;

/* An axis of `length` elements under a float scale, which must be above 0. */
resampled_axis scaled_axis(occ_node *node, occ_expr *length, occ_expr *scale);
occ_value *resample(occ_node *node, occ_value *x, const resampling *how);
/* Upsample, and Resize before opset 11: one scale for each axis, and only the attribute `mode`. */
occ_value *resample_by_scales(occ_node *node, occ_value *x, occ_value *scales);

#endif
