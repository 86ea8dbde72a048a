/* The first page of a TIFF file, through libtiff. */
#ifndef ONNXCC_CODECS_TIFF_H
#define ONNXCC_CODECS_TIFF_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#include "image.h"

#pragma onnxcc library tiff

static tmsize_t occ_tiff_bytes(thandle_t image, void *to, tmsize_t count) {
    return (tmsize_t)occ_image_bytes((occ_image *)image, to, (size_t)count);
}

static toff_t occ_tiff_size(thandle_t image) {
    return ((occ_image *)image)->length;
}

static toff_t occ_tiff_seek(thandle_t handle, toff_t offset, int whence) {
    occ_image *image = (occ_image *)handle;
    offset += whence == SEEK_CUR ? image->position : whence == SEEK_END ? image->length : 0;
    return image->position = (size_t)offset;
}

static int occ_tiff_close(thandle_t image) {
    (void)image;
    return 0;
}

#if TIFFLIB_VERSION >= 20221213 /* before that, only a global setting keeps it from printing */
static int occ_tiff_warn(TIFF *tiff, void *user, const char *module, const char *format,
                         va_list values) {
    (void)tiff, (void)user, (void)module, (void)format, (void)values;
    return 1;
}

static TIFF *occ_tiff_open(occ_image *image) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, occ_tiff_warn, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, occ_tiff_warn, NULL);
    TIFF *tiff =
        TIFFClientOpenExt("image", "rm", image, occ_tiff_bytes, occ_tiff_bytes, occ_tiff_seek,
                          occ_tiff_close, occ_tiff_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
#else
static TIFF *occ_tiff_open(occ_image *image) {
    return TIFFClientOpen("image", "rm", image, occ_tiff_bytes, occ_tiff_bytes, occ_tiff_seek,
                          occ_tiff_close, occ_tiff_size, NULL, NULL);
}
#endif

/* libtiff multiplies colours by an alpha, unless it is told that they already have been. */
static void occ_tiff_ignore_alpha(TIFF *tiff) {
    uint16_t count = 0, *kinds = NULL, associated = EXTRASAMPLE_ASSOCALPHA;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count == 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &associated);
}

static bool occ_read_tiff(occ_image *image) {
    TIFF *tiff = occ_tiff_open(image);
    if (!tiff)
        return false;
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    occ_tiff_ignore_alpha(tiff);
    const size_t count = (size_t)height * width;
    uint32_t *packed =
        occ_image_sized(image, height, width) ? (uint32_t *)calloc(count, sizeof *packed) : NULL;
    const bool is_sound =
        packed && TIFFReadRGBAImageOriented(tiff, width, height, packed, ORIENTATION_TOPLEFT, 1);
    for (size_t i = 0; is_sound && i < count; i++)
        for (size_t c = 0; c < 3; c++)
            image->pixels[i * 3 + c] = (uint8_t)(packed[i] >> 8 * c);
    free(packed);
    TIFFClose(tiff);
    return is_sound;
}

#endif
