/* A Conv or a MatMul whose weights are a window times cosines and sines becomes an STFT. Exporters
 * write that where they lack the operator, with both parts in one node or in two. */
#include <math.h>

#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

#include "shared/signal.h"

enum { MOST_NODES = 2, FEWEST_FILTERS = 24, MOST_SEARCHES = 4, LONGEST = 8192 };
/* Of the window's largest weight: what rounding to float leaves, with room to spare. */
#define TOLERANCE 2e-6

typedef struct {
    occ_node *node;
    const float *w;
    int64_t count, taps, filter_step, tap_step;
    int32_t *places; /* for each filter, in a spectrum of [bins][2] */
    float *gains;
} filter_bank;

typedef struct {
    int64_t length;
    float *window;
    double *cosines, *sines, tolerance;
} basis;

static double weight_at(const filter_bank *bank, int64_t filter, int64_t tap) {
    return bank->w[filter * bank->filter_step + tap * bank->tap_step];
}

static double wave_at(const basis *self, int64_t place, int64_t tap) {
    int64_t angle = place / 2 * tap % self->length;
    return self->window[tap] * (place % 2 ? -self->sines[angle] : self->cosines[angle]);
}

static bool fits_place(const basis *self, filter_bank *bank, int64_t filter, int64_t place) {
    double shared = 0, own = 0;
    if (place < 0 || place > self->length / 2 * 2 + 1)
        return false;
    for (int64_t tap = 0; tap < bank->taps; tap++) {
        double wave = wave_at(self, place, tap);
        shared += wave * weight_at(bank, filter, tap), own += wave * wave;
    }
    double gain = own > self->tolerance * self->tolerance ? shared / own : 0;
    for (int64_t tap = 0; tap < bank->taps; tap++)
        if (!(fabs(weight_at(bank, filter, tap) - gain * wave_at(self, place, tap)) <=
              self->tolerance))
            return false;
    bank->places[filter] = (int32_t)place, bank->gains[filter] = (float)gain;
    return true;
}

/* Filters mostly follow each other in the spectrum, so few need a search. */
static bool fits_bank(const basis *self, filter_bank *bank) {
    int searches = 0;
    for (int64_t filter = 0, last = -2; filter < bank->count; last = bank->places[filter++]) {
        if (fits_place(self, bank, filter, last + 2) || fits_place(self, bank, filter, last + 1) ||
            fits_place(self, bank, filter, last + 3))
            continue;
        int64_t place = 0;
        while (place < self->length + 2 && !fits_place(self, bank, filter, place))
            place++;
        if (place == self->length + 2 || ++searches > MOST_SEARCHES)
            return false;
    }
    return true;
}

/* The window is a bank's first filter, if that is the cosine of bin 0. */
static basis basis_from(occ_node *node, const filter_bank *bank, int64_t length) {
    basis made = {length, occ_allocate(node, (size_t)length, sizeof(float)),
                  occ_allocate(node, (size_t)length, sizeof(double)),
                  occ_allocate(node, (size_t)length, sizeof(double)), 0};
    for (int64_t i = 0; i < length; i++) {
        made.window[i] = i < bank->taps ? (float)weight_at(bank, 0, i) : 0;
        made.cosines[i] = cos(6.283185307179586 * (double)i / (double)length);
        made.sines[i] = sin(6.283185307179586 * (double)i / (double)length);
        made.tolerance = fmax(made.tolerance, TOLERANCE * fabsf(made.window[i]));
    }
    return made;
}

static window window_of(occ_node *conv) {
    return conv_window(conv, occ_input(conv, 0), occ_input(conv, 1), occ_input(conv, 2));
}

/* A matrix may stand for a longer transform of padded frames. Only one with a column for each bin,
 * or two, is looked at, so that other models' weights stay unread. */
static int64_t length_for(occ_node *node, const filter_bank *bank) {
    if (occ_is_op(node, "Conv"))
        return bank->taps;
    int64_t padded = 1;
    while (padded < bank->taps)
        padded *= 2;
    const int64_t lengths[] = {bank->taps, padded};
    for (int i = 0; i < 2; i++)
        if (bank->count == lengths[i] / 2 + 1 || bank->count == lengths[i] / 2 * 2 + 2)
            return lengths[i];
    return 0;
}

static bool read_bank(occ_node *node, filter_bank *bank) {
    bool is_conv = occ_is_op(node, "Conv");
    if (!is_conv && !occ_is_op(node, "MatMul"))
        return false;
    occ_value *w = occ_input(node, 1), *bias = occ_input(node, 2);
    if (occ_type_of(w) != OCC_FLOAT || !occ_is_constant(w) || occ_rank(w) != 2 + is_conv ||
        (bias && !occ_is_constant(bias)) ||
        (is_conv && (!occ_is(occ_dim(occ_input(node, 0), 1), 1) ||
                     !occ_is(window_of(node).dilations.at[0], 1))))
        return false;
    *bank = (filter_bank){.node = node,
                          .count = occ_estimate(occ_dim(w, !is_conv)),
                          .taps = occ_estimate(occ_dim(w, is_conv ? 2 : 0))};
    bank->filter_step = is_conv ? bank->taps : 1;
    bank->tap_step = is_conv ? 1 : bank->count;
    if (bank->count < 2 || bank->taps > LONGEST ||
        !suits_float_transform(occ_size(node, length_for(node, bank))))
        return false;
    bank->places = occ_allocate(node, (size_t)bank->count, sizeof *bank->places);
    bank->gains = occ_allocate(node, (size_t)bank->count, sizeof *bank->gains);
    return (bank->w = occ_constant_data(w)) != NULL;
}

static bool have_same_frames(const filter_bank *a, const filter_bank *b) {
    bool is_conv = occ_is_op(a->node, "Conv");
    if (is_conv != occ_is_op(b->node, "Conv") || a->taps != b->taps ||
        occ_input(a->node, 0) != occ_input(b->node, 0))
        return false;
    if (!is_conv)
        return a->count == b->count;
    window first = window_of(a->node), second = window_of(b->node);
    return first.strides.at[0] == second.strides.at[0] &&
           first.pads_begin.at[0] == second.pads_begin.at[0] &&
           first.pads_end.at[0] == second.pads_end.at[0];
}

static occ_value *reshaped_by_node(occ_node *node, occ_value *x, occ_shape shape) {
    return occ_build(node, "Reshape<allowzero = 1>", 14, x,
                     occ_vector(node, OCC_INT64, shape.rank, shape.at));
}

/* Gives [batch, frames, 2 * bins]. The frames of a MatMul are the batch. */
static occ_value *spectra_for(occ_node *node, const filter_bank *bank, const basis *waves) {
    occ_value *x = occ_input(node, 0);
    occ_expr *zero = occ_size(node, 0), *step = occ_size(node, 1), *before = zero;
    occ_expr *after = occ_size(node, waves->length - bank->taps);
    if (occ_is_op(node, "Conv")) {
        window shape = window_of(node);
        step = shape.strides.at[0], before = shape.pads_begin.at[0], after = shape.pads_end.at[0];
    }
    x = occ_reshaped(
        node, x,
        OCC_AXES(occ_product(node, occ_part(occ_shape_of(x), 0, occ_rank(x) - 1)), occ_dim(x, -1)));
    if (!occ_is(before, 0) || !occ_is(after, 0))
        x = occ_build(node, "Pad", 13, x,
                      occ_vector(node, OCC_INT64, 4, (occ_expr *[]){zero, before, zero, after}));
    occ_value *window =
        occ_constant(node, OCC_FLOAT, OCC_AXES(occ_size(node, waves->length)), waves->window);
    occ_value *spectra = occ_build(node, "STFT<onesided = 1>", 17, x,
                                   occ_fill(node, OCC_NO_AXES, occ_cast(step, OCC_INT64)), window);
    return reshaped_by_node(
        node, spectra,
        OCC_AXES(occ_dim(spectra, 0), occ_dim(spectra, 1), occ_times(occ_dim(spectra, 2), 2)));
}

/* As nodes, so that they can be taken a frame at a time. */
static occ_value *result_of(occ_node *node, const filter_bank *bank, occ_value *spectra) {
    occ_shape row = OCC_AXES(occ_size(node, bank->count));
    occ_value *y = occ_build(node, "Gather<axis = 2>", 13, spectra,
                             occ_constant(node, OCC_INT32, row, bank->places));
    y = occ_build(node, "Mul", 14, y, occ_constant(node, OCC_FLOAT, row, bank->gains));
    if (!occ_is_op(node, "Conv"))
        return reshaped_by_node(node, y, occ_shape_of(occ_output(bank->node, 0)));
    y = occ_input(bank->node, 2) ? occ_build(node, "Add", 14, y, occ_input(bank->node, 2)) : y;
    return occ_build(node, "Transpose<perm = [0, 2, 1]>", 13, y);
}

/* The other node that has the same frames, if it comes after this one. */
static bool find_partner(const filter_bank *own, filter_bank *partner) {
    occ_node *reader;
    bool is_later = false;
    for (int i = 0; (reader = occ_reader(occ_input(own->node, 0), i)); i++) {
        if (is_later && read_bank(reader, partner) && have_same_frames(own, partner))
            return true;
        is_later |= reader == own->node;
    }
    return false;
}

static bool fuse_banks(occ_node *node, filter_bank banks[], int count, int with_window) {
    basis waves = basis_from(node, &banks[with_window], length_for(node, banks));
    int64_t filters = 0;
    for (int i = 0; i < count; i++) {
        if (!fits_bank(&waves, &banks[i]))
            return false;
        filters += banks[i].count;
    }
    if (filters < FEWEST_FILTERS)
        return false;
    occ_value *spectra = spectra_for(node, banks, &waves);
    for (int i = 0; i < count; i++)
        occ_replace(node, occ_output(banks[i].node, 0), result_of(node, &banks[i], spectra));
    return true;
}

static void fuse_basis(occ_node *node) {
    filter_bank banks[MOST_NODES];
    if (!read_bank(node, banks))
        return;
    if (!find_partner(banks, banks + 1) ||
        (!fuse_banks(node, banks, 2, 0) && !fuse_banks(node, banks, 2, 1)))
        (void)fuse_banks(node, banks, 1, 0);
}

static const occ_fusion fusions[] = {
    {"Conv", OCC_CANONICALISE, fuse_basis}, {"MatMul", OCC_CANONICALISE, fuse_basis}, {0}};

OCC_MODULE(.fusions = fusions)
