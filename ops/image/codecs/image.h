/* What the readers of image files share. Each gives true if it has filled in the pixels. */
#ifndef ONNXCC_CODECS_IMAGE_H
#define ONNXCC_CODECS_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *file;
    size_t length, position;
    size_t height, width;
    uint8_t *pixels; /* red, green and blue; NULL if only the size is wanted */
} occ_image;

static bool occ_image_starts(const occ_image *image, const char *magic, size_t length) {
    return image->length >= length && !memcmp(image->file, magic, length);
}

/* Takes the size that the file's header states, and says whether to go on to its pixels. */
static bool occ_image_sized(occ_image *image, int64_t height, int64_t width) {
    const int64_t most_pixels = INT64_C(1) << 28;
    if (height <= 0 || width <= 0 || height > most_pixels / width)
        return false;
    if (image->pixels)
        return image->height == (size_t)height && image->width == (size_t)width;
    image->height = (size_t)height;
    image->width = (size_t)width;
    return false;
}

/* As fread does. */
static size_t occ_image_bytes(occ_image *image, void *to, size_t count) {
    const size_t left = image->position < image->length ? image->length - image->position : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(to, image->file + image->position, count);
    image->position += count;
    return count;
}

/* A sample from 0 to `most`, as one from 0 to 255. */
static uint8_t occ_image_level(uint64_t sample, uint64_t most) {
    return sample >= most ? 255 : (uint8_t)((sample * 255 + most / 2) / most);
}

#endif
