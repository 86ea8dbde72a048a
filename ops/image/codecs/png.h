/* PNG, through libpng. Its simplified interface would apply the file's gamma. */
#ifndef ONNXCC_CODECS_PNG_H
#define ONNXCC_CODECS_PNG_H

#include <png.h>

#include "image.h"

#pragma onnxcc library png

static void occ_png_fail(png_structp codec, png_const_charp message) {
    (void)message;
    png_longjmp(codec, 1);
}

static void occ_png_warn(png_structp codec, png_const_charp message) {
    (void)codec, (void)message;
}

static void occ_png_bytes(png_structp codec, png_bytep to, size_t count) {
    if (occ_image_bytes((occ_image *)png_get_io_ptr(codec), to, count) < count)
        png_error(codec, "cut short");
}

static bool occ_png_pixels(occ_image *image, png_structp codec, png_infop info) {
    png_set_read_fn(codec, image, occ_png_bytes);
    png_read_info(codec, info);
    if (!occ_image_sized(image, png_get_image_height(codec, info),
                         png_get_image_width(codec, info)))
        return false;
    png_set_expand(codec);
    png_set_strip_16(codec);
    png_set_strip_alpha(codec);
    png_set_gray_to_rgb(codec);
    const int passes = png_set_interlace_handling(codec);
    png_read_update_info(codec, info);
    if (png_get_rowbytes(codec, info) != image->width * 3)
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(codec, image->pixels + y * image->width * 3, NULL);
    return true;
}

static bool occ_read_png(occ_image *image) {
    png_structp codec =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, occ_png_fail, occ_png_warn);
    png_infop info = png_create_info_struct(codec);
    volatile bool is_sound = false;
    if (info) {
        if (!setjmp(png_jmpbuf(codec)))
            is_sound = occ_png_pixels(image, codec, info);
    }
    png_destroy_read_struct(&codec, &info, NULL);
    return is_sound;
}

#endif
