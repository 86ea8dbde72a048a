/* BMP: with a palette or with masks, and plain or in runs. */
#ifndef ONNXCC_CODECS_BMP_H
#define ONNXCC_CODECS_BMP_H

#include "image.h"

enum { OCC_BMP_PLAIN, OCC_BMP_RUNS_8, OCC_BMP_RUNS_4, OCC_BMP_MASKED };

typedef struct {
    occ_image *image;
    bool is_top_down;
    size_t bits, palette, entry_bytes;
    uint32_t masks[3];
} occ_bmp;

/* Little-endian, and 0 past the file's end. */
static uint32_t occ_bmp_field(const occ_image *image, size_t at, size_t bytes) {
    uint32_t value = 0;
    for (size_t i = 0; i < bytes && at + i < image->length; i++)
        value |= (uint32_t)image->file[at + i] << 8 * i;
    return value;
}

/* Pixel `x` of those that start at byte `at`. */
static uint32_t occ_bmp_code(const occ_bmp *bmp, size_t at, size_t x) {
    const uint32_t word = occ_bmp_field(bmp->image, at + x * bmp->bits / 8, (bmp->bits + 7) / 8);
    return bmp->bits >= 8 ? word
                          : word >> (8 - bmp->bits - x * bmp->bits % 8) & ((1u << bmp->bits) - 1);
}

static void occ_bmp_paint(const occ_bmp *bmp, size_t y, size_t x, uint32_t code) {
    const occ_image *image = bmp->image;
    if (y >= image->height || x >= image->width)
        return;
    if (bmp->bits <= 8)
        code = occ_bmp_field(image, bmp->palette + code * bmp->entry_bytes, 3);
    uint8_t *pixel =
        image->pixels + ((bmp->is_top_down ? y : image->height - 1 - y) * image->width + x) * 3;
    for (int c = 0; c < 3; c++)
        pixel[c] = bmp->masks[c] ? occ_image_level(code & bmp->masks[c], bmp->masks[c]) : 0;
}

static bool occ_bmp_rows(const occ_bmp *bmp, size_t at) {
    const occ_image *image = bmp->image;
    const size_t stride = (image->width * bmp->bits + 31) / 32 * 4;
    if (at > image->length || (image->length - at) / stride < image->height)
        return false;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++)
            occ_bmp_paint(bmp, y, x, occ_bmp_code(bmp, at + y * stride, x));
    return true;
}

/* Pairs of a count and a byte to repeat. After a count of 0, the byte is a command instead. */
static bool occ_bmp_runs(const occ_bmp *bmp, size_t at) {
    enum { NEXT_ROW, END, SKIP }; /* any other: that many pixels follow */
    const occ_image *image = bmp->image;
    size_t y = 0, x = 0;
    memset(image->pixels, 0, image->height * image->width * 3);
    for (; at + 1 < image->length; at += 2) {
        const size_t count = image->file[at], command = image->file[at + 1];
        if (count) {
            for (size_t i = 0; i < count; i++)
                occ_bmp_paint(bmp, y, x++, occ_bmp_code(bmp, at + 1, i % (8 / bmp->bits)));
        } else if (command == END) {
            return true;
        } else if (command == NEXT_ROW) {
            y++, x = 0;
        } else if (command == SKIP) {
            at += 2;
            x += occ_bmp_field(image, at, 1), y += occ_bmp_field(image, at + 1, 1);
        } else {
            for (size_t i = 0; i < command; i++)
                occ_bmp_paint(bmp, y, x++, occ_bmp_code(bmp, at + 2, i));
            at += (command * bmp->bits + 15) / 16 * 2;
        }
    }
    return y >= image->height;
}

static bool occ_read_bmp(occ_image *image) {
    const size_t start = occ_bmp_field(image, 10, 4), header = occ_bmp_field(image, 14, 4);
    const size_t each = header == 12 ? 2 : 4; /* the oldest header has short sizes */
    const int64_t height = (int32_t)occ_bmp_field(image, 18 + each, each);
    const size_t bits = occ_bmp_field(image, 20 + 2 * each, 2);
    const uint32_t packing = header == 12 ? (uint32_t)OCC_BMP_PLAIN : occ_bmp_field(image, 30, 4);
    const bool has_runs =
        (packing == OCC_BMP_RUNS_8 && bits == 8) || (packing == OCC_BMP_RUNS_4 && bits == 4);
    const bool is_masked = packing == OCC_BMP_MASKED && bits >= 16;
    if (!bits || (32 % bits && bits != 24) ||
        (packing != OCC_BMP_PLAIN && !has_runs && !is_masked) ||
        !occ_image_sized(image, height < 0 ? -height : height, occ_bmp_field(image, 18, each)))
        return false;
    occ_bmp bmp = {image, height < 0, bits, 14 + header, header == 12 ? 3U : 4U, {0}};
    for (size_t c = 0; c < 3; c++)
        bmp.masks[c] = is_masked    ? occ_bmp_field(image, 54 + 4 * c, 4)
                       : bits == 16 ? 0x7c00u >> 5 * c
                                    : 0xff0000u >> 8 * c;
    return has_runs ? occ_bmp_runs(&bmp, start) : occ_bmp_rows(&bmp, start);
}

#endif
