/* A TensorProto's elements, from wherever it keeps them. */
#include "base/text.h"
#include "base/types.h"
#include "front/read/bounds.h"
#include "front/read/model_bytes.h"
#include "front/read/prescan.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "raw_data is used in place");

void refuse_tensor(const tensor_place *place, const char *pattern, ...) {
    context *ctx = place->file->ctx;
    const char *problem;
    FORMAT_ARGUMENTS(problem, ctx, pattern);
    const char *name =
        place->name.len ? duplicate(ctx, place->name.data, place->name.len) : place->fallback_name;
    if (!name)
        fail(ctx, "%s: the tensor %s", printable(ctx, place->file->path), problem);
    fail(ctx, "%s: tensor '%s' %s", printable(ctx, place->file->path), printable(ctx, name),
         problem);
}

tensor_data tensor_outline(const tensor_place *place, int64_t type, size_t rank,
                           const int64_t *dims) {
    if (!is_tensor_type(type))
        refuse_tensor(place, "has the unknown element type %lld", (long long)type);
    if (rank > OCC_MAX_RANK)
        refuse_tensor(place, "has rank %zu, but the limit is %d", rank, OCC_MAX_RANK);
    tensor_data tensor = {.type = (occ_type)type, .rank = (int)rank, .count = 1};
    uint64_t extent = 1; /* as if no axis were empty, so that every stride fits too */
    for (size_t i = 0; i < rank; i++) {
        if (dims[i] < 0)
            refuse_tensor(place, "has the negative dimension %lld", (long long)dims[i]);
        if (dims[i] && (__builtin_mul_overflow(extent, dims[i], &extent) || extent > MOST_ELEMENTS))
            refuse_tensor(place, "has dimensions that pass the limit of 2^48 elements");
        tensor.dims[i] = dims[i];
        tensor.count *= (size_t)dims[i];
    }
    return tensor;
}

const char *show_outline(context *ctx, const tensor_data *tensor) {
    text out = {.ctx = ctx};
    text_printf(&out, "%s[", occ_type_name(tensor->type));
    for (int i = 0; i < tensor->rank; i++)
        text_printf(&out, "%s%lld", i ? "," : "", (long long)tensor->dims[i]);
    text_add_char(&out, ']');
    return text_string(&out);
}

unsigned get_packed(const uint8_t *bytes, int bits, size_t position) {
    size_t first = position * (size_t)bits;
    unsigned window = bytes[first / 8];
    if (first % 8 + (size_t)bits > 8)
        window |= (unsigned)bytes[first / 8 + 1] << 8;
    return window >> first % 8 & ((1U << bits) - 1);
}

void put_packed(uint8_t *bytes, int bits, size_t position, unsigned value) {
    size_t first = position * (size_t)bits;
    unsigned window = (value & ((1U << bits) - 1)) << first % 8;
    bytes[first / 8] |= (uint8_t)window;
    if (window >> 8)
        bytes[first / 8 + 1] |= (uint8_t)(window >> 8);
}

static void require_count(const tensor_place *place, const tensor_data *tensor, const char *field,
                          size_t found, size_t needed) {
    context *ctx = place->file->ctx;
    if (found == needed)
        return;
    bool is_raw = !strcmp(field, "raw_data");
    refuse_tensor(
        place, "is %s, which needs %s, but %s has %zu", show_outline(ctx, tensor),
        plural(ctx, (int64_t)needed, is_raw ? "byte" : "value", is_raw ? "bytes" : "values"), field,
        found);
}

const char *as_c_string(const tensor_place *place, byte_span bytes, size_t position) {
    const char *string = duplicate(place->file->ctx, bytes.at, bytes.size);
    if (strlen(string) != bytes.size)
        refuse_tensor(place, "has a NUL byte in string %zu, which a C string cannot hold",
                      position);
    return string;
}

static const void *read_strings(const tensor_place *place, const Onnx__TensorProto *proto,
                                const tensor_data *tensor) {
    context *ctx = place->file->ctx;
    require_count(place, tensor, "string_data", proto->n_string_data, tensor->count);
    const char **strings = NEW_ARRAY(ctx, const char *, tensor->count);
    for (size_t i = 0; i < tensor->count; i++) {
        byte_span string = {proto->string_data[i].data, proto->string_data[i].len};
        strings[i] = as_c_string(place, string, i);
    }
    return strings;
}

/* The low `width` bytes of each of `count` wider numbers. */
static const void *narrowed(context *ctx, const void *numbers, size_t count, size_t stride,
                            size_t width) {
    uint8_t *bytes = allocate(ctx, count, width);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * width, (const uint8_t *)numbers + i * stride, width);
    return bytes;
}

static const void *read_int32_data(const tensor_place *place, const Onnx__TensorProto *proto,
                                   const tensor_data *tensor) {
    context *ctx = place->file->ctx;
    int bits = occ_type_bits(tensor->type);
    size_t size = packed_bytes(tensor->type, tensor->count);
    bool comes_packed = bits == 2 || bits == 4;
    size_t count = comes_packed ? size : tensor->count;
    require_count(place, tensor, "int32_data", proto->n_int32_data, count);
    if (comes_packed || bits >= 8)
        return narrowed(ctx, proto->int32_data, count, 4, element_bytes(tensor->type));
    uint8_t *bytes = allocate(ctx, size, 1);
    for (size_t i = 0; i < count; i++)
        put_packed(bytes, bits, i, (unsigned)proto->int32_data[i]);
    return bytes;
}

static const void *read_typed_field(const tensor_place *place, const Onnx__TensorProto *proto,
                                    const tensor_data *tensor) {
    size_t size = packed_bytes(tensor->type, tensor->count);
    switch (tensor->type) {
    case OCC_FLOAT:
    case OCC_COMPLEX64:
        require_count(place, tensor, "float_data", proto->n_float_data, size / sizeof(float));
        return proto->float_data;
    case OCC_DOUBLE:
    case OCC_COMPLEX128:
        require_count(place, tensor, "double_data", proto->n_double_data, size / sizeof(double));
        return proto->double_data;
    case OCC_INT64:
        require_count(place, tensor, "int64_data", proto->n_int64_data, tensor->count);
        return proto->int64_data;
    case OCC_UINT32:
    case OCC_UINT64:
        require_count(place, tensor, "uint64_data", proto->n_uint64_data, tensor->count);
        return narrowed(place->file->ctx, proto->uint64_data, tensor->count, sizeof(uint64_t),
                        element_bytes(tensor->type));
    default: return read_int32_data(place, proto, tensor);
    }
}

static const void *read_numbers(const tensor_place *place, const Onnx__TensorProto *proto,
                                const tensor_data *tensor) {
    size_t size = packed_bytes(tensor->type, tensor->count);
    if (proto->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL)
        return external_bytes(place, proto, size).at;
    byte_span raw = raw_data_of(proto);
    if (!raw.size)
        return read_typed_field(place, proto, tensor);
    require_count(place, tensor, "raw_data", raw.size, size);
    return raw.at;
}

const void *as_bools(context *ctx, const uint8_t *bytes, size_t count) {
    size_t valid = 0;
    while (valid < count && bytes[valid] <= 1)
        valid++;
    if (valid == count)
        return bytes;
    bool *bools = NEW_ARRAY(ctx, bool, count);
    for (size_t i = 0; i < count; i++)
        bools[i] = bytes[i];
    return bools;
}

tensor_data read_tensor(model_file *file, const Onnx__TensorProto *proto, const char *name) {
    const tensor_place place = {file, proto->name, name};
    tensor_data tensor = tensor_outline(&place, proto->data_type, proto->n_dims, proto->dims);
    if (proto->segment)
        refuse_tensor(&place, "is stored in segments, which is not supported");
    tensor.elements = tensor.type == OCC_STRING ? read_strings(&place, proto, &tensor)
                                                : read_numbers(&place, proto, &tensor);
    if (!tensor.count)
        tensor.elements = NEW(file->ctx, max_align_t);
    if (tensor.type == OCC_BOOL)
        tensor.elements = as_bools(file->ctx, tensor.elements, tensor.count);
    return tensor;
}
