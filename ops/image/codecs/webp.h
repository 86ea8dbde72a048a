/* WebP, through libwebp. */
#ifndef ONNXCC_CODECS_WEBP_H
#define ONNXCC_CODECS_WEBP_H

#include <webp/decode.h>

#include "image.h"

#pragma onnxcc library webp

static bool occ_read_webp(occ_image *image) {
    int width = 0, height = 0;
    return WebPGetInfo(image->file, image->length, &width, &height) &&
           occ_image_sized(image, height, width) &&
           WebPDecodeRGBInto(image->file, image->length, image->pixels,
                             image->height * image->width * 3, width * 3);
}

#endif
