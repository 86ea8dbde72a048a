/* JPEG 2000, through OpenJPEG. */
#ifndef ONNXCC_CODECS_JPEG2000_H
#define ONNXCC_CODECS_JPEG2000_H

#include <math.h>
#include <stdlib.h>

/* It is installed in a folder that has its version's name. */
#if __has_include(<openjpeg.h>)
#include <openjpeg.h>
#elif __has_include(<openjpeg-2.5/openjpeg.h>)
#include <openjpeg-2.5/openjpeg.h>
#else
#include <openjpeg-2.4/openjpeg.h>
#endif

#include "image.h"

#pragma onnxcc library openjp2

static OPJ_SIZE_T occ_jpeg2000_bytes(void *to, OPJ_SIZE_T count, void *image) {
    count = occ_image_bytes((occ_image *)image, to, count);
    return count ? count : (OPJ_SIZE_T)-1;
}

static OPJ_OFF_T occ_jpeg2000_skip(OPJ_OFF_T count, void *image) {
    ((occ_image *)image)->position += (size_t)count;
    return count;
}

static OPJ_BOOL occ_jpeg2000_seek(OPJ_OFF_T position, void *image) {
    ((occ_image *)image)->position = (size_t)position;
    return OPJ_TRUE;
}

/* A component has a precision of its own, and may have fewer samples than there are pixels. */
static uint8_t occ_jpeg2000_level(const opj_image_comp_t *plane, size_t y, size_t x) {
    const size_t row = y / plane->dy < plane->h ? y / plane->dy : plane->h - 1;
    const size_t column = x / plane->dx < plane->w ? x / plane->dx : plane->w - 1;
    const int64_t levels = INT64_C(1) << plane->prec;
    const int64_t sample = plane->data[row * plane->w + column] + (plane->sgnd ? levels / 2 : 0);
    return occ_image_level((uint64_t)sample, (uint64_t)levels - 1);
}

static void occ_rgb_from_ycc(uint8_t *pixel) {
    const float luma = pixel[0], blue = pixel[1] - 128.0f, red = pixel[2] - 128.0f;
    const float rgb[] = {luma + 1.402f * red, luma - 0.344136f * blue - 0.714136f * red,
                         luma + 1.772f * blue};
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)fminf(fmaxf(rgb[c] + 0.5f, 0), 255);
}

static bool occ_jpeg2000_pixels(occ_image *image, const opj_image_t *planes) {
    const size_t colours = planes->numcomps < 3 ? 1 : 3;
    for (size_t c = 0; c < colours; c++)
        if (!planes->comps[c].data || !planes->comps[c].w || !planes->comps[c].h ||
            planes->comps[c].prec > 32)
            return false;
    uint8_t *pixel = image->pixels;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, pixel += 3) {
            for (size_t c = 0; c < 3; c++)
                pixel[c] = occ_jpeg2000_level(&planes->comps[c % colours], y, x);
            if (colours == 3 && planes->color_space == OPJ_CLRSPC_SYCC)
                occ_rgb_from_ycc(pixel);
        }
    return true;
}

static bool occ_read_jpeg2000(occ_image *image, OPJ_CODEC_FORMAT format) {
    opj_dparameters_t *settings =
        (opj_dparameters_t *)malloc(sizeof *settings); /* too large for the stack */
    opj_stream_t *stream = opj_stream_default_create(OPJ_TRUE);
    opj_codec_t *codec = opj_create_decompress(format);
    opj_image_t *planes = NULL;
    bool is_sound = settings && stream && codec;
    if (is_sound) {
        opj_set_default_decoder_parameters(settings);
        opj_stream_set_user_data(stream, image, NULL);
        opj_stream_set_user_data_length(stream, image->length);
        opj_stream_set_read_function(stream, occ_jpeg2000_bytes);
        opj_stream_set_skip_function(stream, occ_jpeg2000_skip);
        opj_stream_set_seek_function(stream, occ_jpeg2000_seek);
        is_sound = opj_setup_decoder(codec, settings) && opj_read_header(stream, codec, &planes) &&
                   occ_image_sized(image, planes->y1 - planes->y0, planes->x1 - planes->x0) &&
                   opj_decode(codec, stream, planes) && occ_jpeg2000_pixels(image, planes);
    }
    opj_image_destroy(planes);
    opj_destroy_codec(codec);
    opj_stream_destroy(stream);
    free(settings);
    return is_sound;
}

#endif
