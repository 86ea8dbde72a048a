/* NumPy's .npy: a magic string, a version, a Python dict as text, and then the elements. */
#include <stdlib.h>

#include "front/read/data_file.h"
#include "front/read/encoding.h"
#include "front/read/model_bytes.h"

typedef struct {
    tensor_place place;
    const char *header;
    char kind;    /* NumPy's letter for the type */
    size_t width; /* of an element, in bytes */
    bool is_big_endian;
} array_file;

static OCC_NORETURN void refuse_header(const array_file *array) {
    refuse_tensor(&array->place, "has a .npy header that cannot be parsed: %s",
                  printable(array->place.file->ctx, array->header));
}

/* Gives the bytes that follow the header. */
static byte_span take_header(array_file *array, byte_span bytes) {
    size_t length_bytes = bytes.size > 6 && bytes.at[6] == 1 ? 2 : 4, length = 0;
    if (bytes.size >= 8 + length_bytes)
        memcpy(&length, bytes.at + 8, length_bytes);
    if (bytes.size < 8 + length_bytes + length)
        refuse_tensor(&array->place, "is truncated within its .npy header");
    array->header = duplicate(array->place.file->ctx, bytes.at + 8 + length_bytes, length);
    return skip_bytes(bytes, 8 + length_bytes + length);
}

static const char *value_of(const array_file *array, const char *key) {
    const char *found = strstr(array->header, key);
    if (!found)
        refuse_header(array);
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

const char *npy_code(occ_type type) {
    static const char *const codes[] = {
        [OCC_BOOL] = "b1",      [OCC_INT8] = "i1",       [OCC_INT16] = "i2",  [OCC_INT32] = "i4",
        [OCC_INT64] = "i8",     [OCC_UINT8] = "u1",      [OCC_UINT16] = "u2", [OCC_UINT32] = "u4",
        [OCC_UINT64] = "u8",    [OCC_FLOAT16] = "f2",    [OCC_FLOAT] = "f4",  [OCC_DOUBLE] = "f8",
        [OCC_COMPLEX64] = "c8", [OCC_COMPLEX128] = "c16"};
    return (size_t)type < COUNT_OF(codes) ? codes[type] : NULL;
}

static occ_type type_named(const array_file *array) {
    if (array->kind == 'U' || array->kind == 'S')
        return OCC_STRING;
    const char *code = format(array->place.file->ctx, "%c%zu", array->kind, array->width);
    for (occ_type type = OCC_FLOAT; type <= OCC_LAST_TENSOR_TYPE; type++)
        if (npy_code(type) && !strcmp(npy_code(type), code))
            return type;
    return OCC_NO_TYPE;
}

static occ_type read_type(array_file *array) {
    context *ctx = array->place.file->ctx;
    const char *descr = value_of(array, "descr"), *rest = descr;
    array->is_big_endian = *rest == '>';
    rest += *rest && strchr("<>|=", *rest);
    array->kind = *rest;
    array->width = *rest ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    array->width *= array->kind == 'U' ? 4 : 1;
    occ_type type = type_named(array);
    if (!type || !array->width)
        refuse_tensor(&array->place,
                      "has the NumPy type '%s', which ONNX lacks\nhint: convert it with astype",
                      printable(ctx, duplicate(ctx, descr, strcspn(descr, "'\""))));
    return type;
}

static tensor_data read_outline(array_file *array) {
    const char *rest = value_of(array, "shape");
    if (*rest++ != '(')
        refuse_header(array);
    int64_t dims[OCC_MAX_RANK];
    size_t rank = 0;
    for (char *end; *(rest += strspn(rest, " ,L")) != ')'; rest = end, rank++) {
        dims[rank % OCC_MAX_RANK] = strtoll(rest, &end, 10); /* a higher rank is refused below */
        if (end == rest)
            refuse_header(array);
    }
    return tensor_outline(&array->place, read_type(array), rank, dims);
}

static const uint8_t *in_row_major_order(context *ctx, const tensor_data *tensor, size_t width,
                                         const uint8_t *columns) {
    uint8_t *rows = allocate(ctx, tensor->count, width);
    for (size_t from = 0; from < tensor->count; from++) {
        size_t to = 0, rest = from;
        for (int axis = 0; axis < tensor->rank; axis++) {
            size_t size = (size_t)tensor->dims[axis];
            to = to * size + rest % size;
            rest /= size;
        }
        memcpy(rows + to * width, columns + from * width, width);
    }
    return rows;
}

static const uint8_t *byte_swapped(context *ctx, byte_span bytes, size_t width) {
    uint8_t *swapped = allocate(ctx, bytes.size, 1);
    for (size_t i = 0; i < bytes.size; i++)
        swapped[i] = bytes.at[i ^ (width - 1)];
    return swapped;
}

/* Each has the same room, and is padded with NULs. */
static const void *read_strings(const array_file *array, const uint8_t *bytes, size_t count) {
    context *ctx = array->place.file->ctx;
    const char **strings = NEW_ARRAY(ctx, const char *, count);
    for (size_t i = 0; i < count; i++, bytes += array->width) {
        text string = {.ctx = ctx};
        if (array->kind == 'S')
            text_add_bytes(&string, bytes, array->width);
        else if (!add_as_utf8(&string, array->is_big_endian ? "UTF-32BE" : "UTF-32LE",
                              (byte_span){bytes, array->width}))
            refuse_tensor(&array->place, "has invalid Unicode in string %zu", i);
        while (string.length && !string.bytes[string.length - 1])
            string.length--;
        strings[i] =
            as_c_string(&array->place, (byte_span){(uint8_t *)string.bytes, string.length}, i);
        text_free(&string);
    }
    return strings;
}

tensor_data read_npy(model_file *file) {
    context *ctx = file->ctx;
    array_file array = {.place.file = file};
    byte_span bytes = take_header(&array, file->bytes->own);
    tensor_data tensor = read_outline(&array);
    if (bytes.size % array.width || bytes.size / array.width != tensor.count)
        refuse_tensor(&array.place, "is %s, but its %zu bytes of data are %s",
                      show_outline(ctx, &tensor), bytes.size,
                      bytes.size / array.width < tensor.count ? "truncated" : "too many");

    if (!strncmp(value_of(&array, "fortran_order"), "True", 4))
        bytes.at = in_row_major_order(ctx, &tensor, array.width, bytes.at);
    if (tensor.type == OCC_STRING)
        tensor.elements = read_strings(&array, bytes.at, tensor.count);
    else if (tensor.type == OCC_BOOL)
        tensor.elements = as_bools(ctx, bytes.at, tensor.count);
    else if (array.is_big_endian)
        tensor.elements = byte_swapped(ctx, bytes, array.width / (array.kind == 'c' ? 2 : 1));
    else
        tensor.elements = bytes.at;
    return tensor;
}
