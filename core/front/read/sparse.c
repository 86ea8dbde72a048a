/* A SparseTensorProto, made dense. */
#include "base/types.h"
#include "front/read/bounds.h"
#include "front/read/model_bytes.h"

static int64_t index_at(const tensor_data *indices, size_t position) {
    int64_t index;
    memcpy(&index, (const char *)indices->elements + position * sizeof index, sizeof index);
    return index;
}

static size_t checked_index(const tensor_place *place, int64_t index, int64_t extent) {
    if (index < 0 || index >= extent)
        refuse_tensor(place, "has the sparse index %lld, where the size is %lld", (long long)index,
                      (long long)extent);
    return (size_t)index;
}

/* Indices are either row-major positions or rows of coordinates. */
static size_t dense_position(const tensor_place *place, const tensor_data *dense,
                             const tensor_data *indices, size_t which) {
    if (indices->rank == 1)
        return checked_index(place, index_at(indices, which), (int64_t)dense->count);
    size_t position = 0;
    for (int axis = 0; axis < dense->rank; axis++) {
        int64_t index = index_at(indices, which * (size_t)dense->rank + (size_t)axis);
        position =
            position * (size_t)dense->dims[axis] + checked_index(place, index, dense->dims[axis]);
    }
    return position;
}

static tensor_data read_indices(const tensor_place *place, const Onnx__TensorProto *proto,
                                size_t count, int rank) {
    if (!proto)
        refuse_tensor(place, "is sparse, but has no indices");
    tensor_data indices = read_tensor(place->file, proto, place->fallback_name);
    bool rank_fits = indices.rank == 1 || (indices.rank == 2 && indices.dims[1] == rank);
    if (indices.type != OCC_INT64 || !rank_fits || (size_t)indices.dims[0] != count)
        refuse_tensor(place, "needs sparse indices of int64[%zu] or int64[%zu,%d], but has %s",
                      count, count, rank, show_outline(place->file->ctx, &indices));
    return indices;
}

static void *allocate_zeros(const tensor_place *place, const tensor_data *dense) {
    model_file *file = place->file;
    size_t size = packed_bytes(dense->type, dense->count);
    if (size > MOST_DENSE_BYTES - file->bytes->dense_bytes)
        refuse_tensor(place, "is %s, which passes the limit of 1 GiB for sparse tensors made dense",
                      show_outline(file->ctx, dense));
    file->bytes->dense_bytes += size;
    void *elements = allocate(file->ctx, size + 1, 1);
    if (dense->type == OCC_STRING)
        for (size_t i = 0; i < dense->count; i++)
            ((const char **)elements)[i] = "";
    return elements;
}

static void copy_element(uint8_t *to, size_t position, const tensor_data *values, size_t which) {
    int bits = occ_type_bits(values->type);
    size_t width = element_bytes(values->type);
    if (is_packed(values->type))
        put_packed(to, bits, position, get_packed(values->elements, bits, which));
    else
        memcpy(to + position * width, (const uint8_t *)values->elements + which * width, width);
}

tensor_data read_sparse_tensor(model_file *file, const Onnx__SparseTensorProto *proto,
                               const char *name) {
    tensor_place place = {.file = file, .fallback_name = name};
    if (!proto->values)
        refuse_tensor(&place, "is sparse, but has no values");
    place.name = proto->values->name;
    tensor_data values = read_tensor(file, proto->values, name);
    tensor_data dense = tensor_outline(&place, values.type, proto->n_dims, proto->dims);
    uint8_t *elements = allocate_zeros(&place, &dense);
    dense.elements = elements;
    if (!values.count)
        return dense;

    tensor_data indices = read_indices(&place, proto->indices, values.count, dense.rank);
    for (size_t i = 0; i < values.count; i++)
        copy_element(elements, dense_position(&place, &dense, &indices, i), &values, i);
    return dense;
}
