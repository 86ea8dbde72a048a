/* Writes a tensor as a NumPy array, in version 1 of that format. */
#include "base/types.h"
#include "front/data/containers.h"
#include "front/read/encoding.h"

static void add_header(text *out, const tensor_data *tensor, const char *code) {
    enum { PREAMBLE = 10, ALIGNMENT = 64 };
    text header = {.ctx = out->ctx};
    text_printf(&header, "{'descr': '<%s', 'fortran_order': False, 'shape': (", code);
    for (int axis = 0; axis < tensor->rank; axis++)
        text_printf(&header, "%lld,", (long long)tensor->dims[axis]);
    text_add(&header, ")}");
    text_printf(&header, "%*s\n", (int)(-(PREAMBLE + header.length + 1) % ALIGNMENT), "");
    const unsigned char version_and_length[] = {1, 0, header.length & 0xFF, header.length >> 8};
    text_add(out, "\x93NUMPY");
    text_add_bytes(out, version_and_length, sizeof version_and_length);
    text_add(out, text_finish(&header));
}

/* Each gets the room of the longest. */
static bool add_strings(text *out, const tensor_data *tensor) {
    enum { CHARACTER_BYTES = 4 };
    const char *const *strings = tensor->elements;
    text *wide = NEW_ARRAY(out->ctx, text, tensor->count);
    size_t width = CHARACTER_BYTES;
    for (size_t i = 0; i < tensor->count; i++) {
        wide[i].ctx = out->ctx;
        byte_span bytes = {(const uint8_t *)strings[i], strlen(strings[i])};
        if (!add_converted(&wide[i], "UTF-32LE", "UTF-8", bytes))
            return false;
        width = wide[i].length > width ? wide[i].length : width;
    }
    add_header(out, tensor, format(out->ctx, "U%zu", width / CHARACTER_BYTES));
    const char *padding = allocate(out->ctx, width, 1);
    for (size_t i = 0; i < tensor->count; i++) {
        text_add_bytes(out, text_string(&wide[i]), wide[i].length);
        text_add_bytes(out, padding, width - wide[i].length);
        text_free(&wide[i]);
    }
    return true;
}

bool encode_as_npy(text *out, const tensor_info *first, const tensor_data *parts) {
    if (first->role != ROLE_TENSOR)
        return false;
    if (parts->type == OCC_STRING)
        return add_strings(out, parts);
    if (!npy_code(parts->type))
        return false;
    add_header(out, parts, npy_code(parts->type));
    text_add_bytes(out, parts->elements, packed_bytes(parts->type, parts->count));
    return true;
}
