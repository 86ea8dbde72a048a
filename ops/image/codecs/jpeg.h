/* JPEG, through libjpeg. */
#ifndef ONNXCC_CODECS_JPEG_H
#define ONNXCC_CODECS_JPEG_H

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it first */

#include <jpeglib.h>

#include <jerror.h>

#include "image.h"

#pragma onnxcc library jpeg

static void occ_jpeg_fail(j_common_ptr codec) {
    longjmp(*(jmp_buf *)codec->client_data, 1);
}

/* libjpeg only warns of a file that is cut short, and makes up the rest. */
static void occ_jpeg_warn(j_common_ptr codec, int level) {
    if (level < 0 && codec->err->msg_code == JWRN_JPEG_EOF)
        occ_jpeg_fail(codec);
}

static bool occ_jpeg_pixels(occ_image *image, j_decompress_ptr codec) {
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, image->file, image->length);
    jpeg_read_header(codec, TRUE);
    if (!occ_image_sized(image, codec->image_height, codec->image_width))
        return false;
    const bool has_inks = codec->num_components == 4; /* stored inverted, with black last */
    codec->out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(codec);
    JSAMPARRAY inks =
        codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, codec->output_width * 4, 1);
    for (size_t y = 0; y < image->height; y++) {
        JSAMPROW row = image->pixels + y * image->width * 3;
        jpeg_read_scanlines(codec, has_inks ? inks : &row, 1);
        for (size_t x = 0; has_inks && x < image->width; x++)
            for (size_t c = 0; c < 3; c++)
                row[x * 3 + c] = (uint8_t)((inks[0][x * 4 + c] * inks[0][x * 4 + 3] + 127) / 255);
    }
    return true;
}

static bool occ_read_jpeg(occ_image *image) {
    struct jpeg_decompress_struct codec = {0};
    struct jpeg_error_mgr errors;
    jmp_buf way_out;
    volatile bool is_sound = false;
    codec.client_data = &way_out;
    codec.err = jpeg_std_error(&errors);
    errors.error_exit = occ_jpeg_fail;
    errors.emit_message = occ_jpeg_warn;
    if (!setjmp(way_out))
        is_sound = occ_jpeg_pixels(image, &codec);
    jpeg_destroy_decompress(&codec);
    return is_sound;
}

#endif
