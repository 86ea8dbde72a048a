/* The inverse transform is the conjugate of the forward one of the conjugate. */
#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/convert.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/stream.h>

#include "shared/signal.h"

typedef struct {
    occ_expr *axis;           /* perhaps known only at run time */
    occ_expr *given, *length; /* of the input along that axis, and of the transform */
    bool inverse, one_sided;
} transform;

/* All but the last entry of `axes`, with `replacement` at the transform's axis. */
static occ_shape along(const transform *self, occ_shape axes, int rank, occ_expr *replacement) {
    axes = occ_part(axes, 0, rank - 1);
    for (int axis = 0; axis < axes.rank; axis++)
        axes.at[axis] = occ_select(occ_equals(self->axis, axis), replacement, axes.at[axis]);
    return axes;
}

static occ_expr *conjugate_if(occ_expr *condition, occ_expr *part, occ_expr *x) {
    return occ_select(occ_and(condition, occ_equals(part, 1)), occ_neg(x), x);
}

static occ_expr *read_axis(occ_node *node, int rank) {
    occ_value *operand = occ_input(node, 2);
    occ_expr *given = operand ? scalar_operand(node, "axis", operand)
                              : occ_integer(node, OCC_INT64, occ_attr_int_or(node, "axis", -2));
    occ_expr *axis = occ_from_end(given, occ_size(node, rank));
    occ_require(node, occ_within(axis, occ_size(node, rank - 1)),
                "axis is %s, but must be from %d to -2 or from 0 to %d", occ_show(given), -rank,
                rank - 2);
    return axis;
}

static transform read_transform(occ_node *node, occ_value *x) {
    check_least_rank(node, "input", x, 2);
    transform self = {.axis = read_axis(node, occ_rank(x)),
                      .inverse = flag_attribute(node, "inverse"),
                      .one_sided = flag_attribute(node, "onesided")};
    occ_expr *is_complex = is_complex_signal(node, x);
    if (self.one_sided)
        occ_require(node, self.inverse ? is_complex : occ_not(is_complex),
                    "with onesided and inverse %d, input %s must be %s", self.inverse,
                    occ_describe(x), self.inverse ? "complex" : "real");
    self.given = occ_pick(self.axis, occ_rank(x) - 1, occ_shape_of(x).at);
    self.length =
        self.one_sided && self.inverse ? occ_times(occ_plus(self.given, -1), 2) : self.given;
    if (occ_input(node, 1))
        self.length = size_operand(node, "dft_length", occ_input(node, 1), 1);
    return self;
}

/* Cut or padded to the length. A one-sided spectrum gets back its mirror image. */
static occ_value *lines_of(occ_node *node, const transform *self, occ_value *x) {
    int rank = occ_rank(x);
    occ_shape others = along(self, occ_shape_of(x), rank, occ_size(node, 1));
    occ_index at =
        occ_index_over(node, occ_join(others, OCC_AXES(self->length, occ_size(node, 2))));
    occ_expr *i = at.at[rank - 1], *part = at.at[rank],
             *conjugates = occ_integer(node, OCC_BOOL, self->inverse);
    if (self->one_sided && self->inverse) {
        conjugates = occ_less(i, one_sided_bins(self->length));
        i = occ_select(conjugates, i, occ_sub(self->length, i));
    }
    occ_expr *element =
        conjugate_if(conjugates, part,
                     signal_part(x, occ_join(along(self, at, rank, i), OCC_AXES(part)),
                                 transform_type(x, self->length)));
    return occ_formula(node, at,
                       occ_select(occ_less(i, self->given), element, occ_like(element, 0)));
}

static void dft(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    transform self = read_transform(node, x);
    if (occ_is(occ_equals(self.axis, occ_time_axis(x)), 0))
        occ_declare_window(node, 1, 1);
    occ_value *lines = lines_of(node, &self, x);
    occ_value *spectra = fourier_transform(node, lines, occ_is(occ_dim(x, -1), 1));
    int rank = occ_rank(x);
    occ_expr *length = occ_dim(lines, -2);
    occ_expr *bins =
        self.one_sided && !self.inverse ? occ_min(one_sided_bins(length), length) : length;
    occ_expr *parts = occ_size(node, self.one_sided && self.inverse ? 1 : 2);

    occ_index at =
        occ_index_over(node, occ_join(along(&self, occ_shape_of(x), rank, bins), OCC_AXES(parts)));
    occ_expr *part = at.at[rank - 1];
    occ_expr *y = spectrum_part(spectra,
                                occ_join(along(&self, at, rank, occ_size(node, 0)),
                                         OCC_AXES(occ_pick(self.axis, rank - 1, at.at), part)),
                                length);
    if (self.inverse)
        y = occ_div(conjugate_if(occ_integer(node, OCC_BOOL, 1), part, y),
                    occ_cast(length, occ_type_of(lines)));
    set_rounded_output(node, 0, occ_formula(node, at, y));
}

static occ_value *spectra_of(occ_node *node, const frame_block *block) {
    occ_value *x = occ_input(node, 0), *inputs[] = {x, occ_input(node, 1), occ_input(node, 2)};
    if (block) {
        occ_index at = occ_index_over(node, occ_with(occ_shape_of(x), block->axis, block->count));
        inputs[0] = occ_formula(node, at, occ_load(x, among_all_frames(block, at)));
    }
    return occ_output(occ_rebuild_node(node, "", occ_input_count(node), inputs), 0);
}

/* The longest of the other axes serves as the frames. */
static void fuse_dft(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int64_t own;
    int frames = -1;
    if (!occ_known_int(read_axis(node, occ_rank(x)), &own))
        return;
    for (int axis = 0; axis < occ_rank(x) - 1; axis++)
        if (axis != own &&
            (frames < 0 || occ_estimate(occ_dim(x, axis)) >= occ_estimate(occ_dim(x, frames))))
            frames = axis;
    if (frames >= 0)
        fuse_front_end(node, frames, spectra_of);
}

static const occ_operator operators[] = {{.schema = &onnx_DFT, .since = 17, .define = dft}, {0}};
static const occ_fusion fusions[] = {{"DFT", OCC_TARGET, fuse_dft}, {0}};

OCC_MODULE(.operators = operators, .fusions = fusions)
