#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

#include "image_decoder_kernel.h"

typedef enum { RGB, BGR, GRAYSCALE } pixel_format;

/* ITU-R BT.601's weights in 16 bits, as Pillow and libjpeg have them. */
static occ_expr *luma(occ_node *node, occ_value *pixels, occ_index at) {
    static const int weights[] = {19595, 38470, 7471};
    occ_expr *sum = occ_integer(node, OCC_INT32, 1 << 15);
    for (int channel = 0; channel < 3; channel++) {
        occ_expr *level = occ_load(pixels, occ_with(at, 2, occ_size(node, channel)));
        sum = occ_add(sum, occ_times(occ_cast(level, OCC_INT32), weights[channel]));
    }
    return occ_cast(occ_div(sum, occ_like(sum, 1 << 16)), OCC_UINT8);
}

static occ_expr *size_in(occ_value *sizes, int position) {
    return occ_cast(occ_element(sizes, position), OCC_SIZE);
}

/* The file's header gives the room to decode into. Only decoding shows whether the rest is sound,
 * and so whether the result is the image or is empty. */
static void image_decoder(occ_node *node) {
    pixel_format format = (pixel_format)occ_attr_choice(node, "pixel_format", "RGB|BGR|Grayscale");
    occ_value *file = occ_input(node, 0);
    check_rank(node, "encoded_stream", file, 1);
    occ_value *stated = occ_tensor(node, OCC_INT32, OCC_AXES(occ_size(node, 2)));
    occ_call(node, &occ_measure_image_kernel, occ_writes(stated), occ_reads(file),
             occ_pass(occ_count(file)));

    occ_value *pixels = occ_tensor(
        node, OCC_UINT8, OCC_AXES(size_in(stated, 0), size_in(stated, 1), occ_size(node, 3)));
    occ_value *found = occ_tensor(node, OCC_INT32, OCC_AXES(occ_size(node, 2)));
    occ_call(node, &occ_decode_image_kernel, occ_writes(pixels), occ_writes(found), occ_reads(file),
             occ_pass(occ_count(file)), occ_pass(occ_dim(pixels, 0)), occ_pass(occ_dim(pixels, 1)));

    occ_expr *height = occ_bounded(node, size_in(found, 0), occ_dim(pixels, 0)),
             *width = occ_bounded(node, size_in(found, 1), occ_dim(pixels, 1));
    occ_index at =
        occ_index_over(node, OCC_AXES(height, width, occ_size(node, format == GRAYSCALE ? 1 : 3)));
    occ_expr *channel = format == BGR ? occ_sub(occ_size(node, 2), at.at[2]) : at.at[2];
    occ_expr *level =
        format == GRAYSCALE ? luma(node, pixels, at) : occ_load(pixels, occ_with(at, 2, channel));
    occ_set_output(node, 0, occ_formula(node, at, level));
}

OCC_PLUGIN({.schema = &onnx_ImageDecoder, .since = 20, .define = image_decoder})
