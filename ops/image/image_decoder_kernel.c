/* Tells image files apart by their first bytes. */
#include "codecs/bmp.h"
#include "codecs/jpeg.h"
#include "codecs/jpeg2000.h"
#include "codecs/png.h"
#include "codecs/pnm.h"
#include "codecs/tiff.h"
#include "codecs/webp.h"

static bool occ_read_image(occ_image *image) {
    if (occ_image_starts(image, "\xff\xd8\xff", 3))
        return occ_read_jpeg(image);
    if (occ_image_starts(image, "\x89PNG", 4))
        return occ_read_png(image);
    if (occ_image_starts(image, "RIFF", 4))
        return occ_read_webp(image);
    if (occ_image_starts(image, "II", 2) || occ_image_starts(image, "MM", 2))
        return occ_read_tiff(image);
    if (occ_image_starts(image, "\0\0\0\x0cjP", 6))
        return occ_read_jpeg2000(image, OPJ_CODEC_JP2);
    if (occ_image_starts(image, "\xff\x4f\xff\x51", 4))
        return occ_read_jpeg2000(image, OPJ_CODEC_J2K);
    if (occ_image_starts(image, "BM", 2))
        return occ_read_bmp(image);
    return occ_image_starts(image, "P", 1) && occ_read_pnm(image);
}

/* The height and width that the file states, or zeros. */
static void occ_measure_image(int32_t *sizes, const uint8_t *file, ptrdiff_t length) {
    occ_image image = {file, (size_t)length, 0, 0, 0, NULL};
    occ_read_image(&image);
    sizes[0] = (int32_t)image.height;
    sizes[1] = (int32_t)image.width;
}

/* Gives back the height and width, or zeros if the file is broken. */
static void occ_decode_image(uint8_t *pixels, int32_t *sizes, const uint8_t *file, ptrdiff_t length,
                             ptrdiff_t height, ptrdiff_t width) {
    occ_image image = {file, (size_t)length, 0, (size_t)height, (size_t)width, pixels};
    const bool is_sound = height > 0 && occ_read_image(&image);
    sizes[0] = is_sound ? (int32_t)height : 0;
    sizes[1] = is_sound ? (int32_t)width : 0;
}
