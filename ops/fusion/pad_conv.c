/* Zeros that a Pad adds to the spatial axes become the pads of the Conv that follows. */
#include <onnxcc/kit/padding.h>
#include <onnxcc/kit/window.h>
#include <onnxcc/plugin.h>

/* Appends one side's totals; false unless each is fixed, crops nothing and is on a spatial axis. */
static bool add_side(occ_node *conv, const char **list, occ_shape added, occ_shape own) {
    for (int axis = 0; axis < added.rank; axis++) {
        int64_t extra, present = 0;
        if (!occ_known_int(added.at[axis], &extra) || extra < 0 || extra > INT16_MAX ||
            (axis < 2 ? extra != 0 : !occ_known_int(own.at[axis - 2], &present)))
            return false;
        if (axis >= 2)
            *list =
                occ_format(conv, "%s%s%lld", *list, **list ? ", " : "", (long long)extra + present);
    }
    return true;
}

static void take_pad(occ_node *conv) {
    occ_value *x = occ_input(conv, 0), *weights = occ_input(conv, 1), *bias = occ_input(conv, 2);
    occ_node *pad = occ_producer(x);
    if (!occ_is_op(pad, "Pad") || pad_mode_of(pad) != PAD_CONSTANT || !occ_is(pad_value_of(pad), 0))
        return;
    pad_amounts added = pad_amounts_of(pad);
    window shape = conv_window(conv, x, weights, bias);
    const char *pads = "";
    if (!add_side(conv, &pads, added.begin, shape.pads_begin) ||
        !add_side(conv, &pads, added.end, shape.pads_end))
        return;
    const char *changes = occ_format(conv, "<auto_pad = \"NOTSET\", pads = [%s]>", pads);
    occ_replace(conv, occ_output(conv, 0),
                occ_rebuild(conv, changes, occ_input(pad, 0), weights, bias));
}

static const occ_fusion fusions[] = {{"Conv", OCC_CANONICALISE, take_pad}, {0}};

OCC_MODULE(.fusions = fusions)
