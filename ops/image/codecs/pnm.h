/* PBM, PGM and PPM, as text (P1 to P3) or as bytes (P4 to P6). */
#ifndef ONNXCC_CODECS_PNM_H
#define ONNXCC_CODECS_PNM_H

#include "image.h"

static bool occ_pnm_at_digit(const occ_image *image) {
    return image->position < image->length && image->file[image->position] - (unsigned)'0' <= 9;
}

/* The next number after white space and comments, or -1. */
static int64_t occ_pnm_number(occ_image *image, int most_digits) {
    for (bool in_comment = false; image->position < image->length; image->position++) {
        const uint8_t c = image->file[image->position];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && c > ' ')
            break;
    }
    int64_t number = occ_pnm_at_digit(image) ? 0 : -1;
    for (; most_digits > 0 && occ_pnm_at_digit(image); most_digits--)
        number = number * 10 + (image->file[image->position++] - '0');
    return number;
}

/* The next sample of a row in which `column` have been read, or -1. In a bitmap, 1 is black. */
static int64_t occ_pnm_sample(occ_image *image, int kind, int64_t most, size_t column) {
    uint8_t bytes[2];
    if (kind <= 3) {
        const int64_t number = occ_pnm_number(image, kind == 1 ? 1 : 9);
        return kind == 1 && number >= 0 ? !number : number;
    }
    image->position -= kind == 4 && column % 8;
    const size_t count = most > 255 ? 2 : 1;
    if (occ_image_bytes(image, bytes, count) < count)
        return -1;
    if (kind == 4)
        return !(bytes[0] & 0x80 >> column % 8);
    return count == 2 ? bytes[0] * 256 + bytes[1] : bytes[0];
}

static bool occ_read_pnm(occ_image *image) {
    image->position = 1;
    const int kind = (int)occ_pnm_number(image, 1);
    const int64_t width = occ_pnm_number(image, 9), height = occ_pnm_number(image, 9);
    const int64_t most = kind % 3 == 1 ? 1 : occ_pnm_number(image, 9);
    if (kind < 1 || kind > 6 || most < 1 || most > 65535 || !occ_image_sized(image, height, width))
        return false;
    image->position++;
    int64_t sample = 0;
    for (size_t i = 0; sample >= 0 && i < image->height * image->width * 3; i++) {
        if (kind % 3 == 0 || i % 3 == 0)
            sample = occ_pnm_sample(image, kind, most, i / 3 % image->width);
        image->pixels[i] = occ_image_level((uint64_t)sample, (uint64_t)most);
    }
    return sample >= 0;
}

#endif
