/* How threads share out a product. */
#ifndef ONNXCC_CPU_SHARE_C
#define ONNXCC_CPU_SHARE_C

#include "tile.c"

typedef struct {
    index_range rows, columns;
} work_share;

/* Threads share out whichever operand is larger, so that each reads only its part of it. `units`
 * are what the rows are shared by, such as an image's lines. */
static work_share share_work(ptrdiff_t units, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t part,
                             ptrdiff_t parts) {
    const ptrdiff_t panels = pieces_of(columns, GROUP_WIDTH);
    if (columns > rows && (panels % parts == 0 || panels > 4 * parts))
        return (work_share){{0, units}, share_of(columns, GROUP_WIDTH, part, parts)};
    return (work_share){share_of(units, 1, part, parts), {0, columns}};
}

typedef struct {
    index_range lines, line, filters;
} image_share;

/* An image is shared out by its lines, or by pieces of the only one. */
static image_share share_image(const conv_shape *shape, ptrdiff_t filters, ptrdiff_t part,
                               ptrdiff_t parts) {
    const bool one_line = shape->out_height == 1;
    const work_share share = share_work(one_line ? shape->out_width : shape->out_height,
                                        shape->out_height * shape->out_width, filters, part, parts);
    return one_line ? (image_share){{0, 1}, share.rows, share.columns}
                    : (image_share){share.rows, {0, shape->out_width}, share.columns};
}

#endif
