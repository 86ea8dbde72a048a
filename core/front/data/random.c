/* Inputs to time a model on, when the user has none. */
#include "base/hash.h"
#include "base/text.h"
#include "front/data/inputs.h"
#include "ir/scalar.h"

/* Floats lie between -1 and 1. Wide integers are mostly indices or masks, so they are 0 or 1. */
static scalar random_element(occ_type type, uint64_t bits) {
    if (type == OCC_STRING)
        return (scalar){.pointer = "text"};
    if (occ_is_float(type))
        return scalar_cast((scalar){.real = (double)(bits >> 40) / 0x1p23 - 1}, OCC_FLOAT, type);
    return (scalar){.integer =
                        (int64_t)(bits >> (type == OCC_INT8 || type == OCC_UINT8 ? 56 : 63))};
}

static tensor_data random_tensor(context *ctx, const tensor_info *input, const int64_t *dims) {
    tensor_data made = input->outline;
    if (input->role == ROLE_TABLE)
        fail(ctx, "random values make no sequence for the input '%s'\nhint: give --inputs DIR",
             printable(ctx, input->name));
    double count = 1;
    for (int axis = 0; axis < made.rank; axis++) {
        made.dims[axis] = made.dims[axis] < 0 ? dims[-1 - made.dims[axis]] : made.dims[axis];
        count *= (double)made.dims[axis];
    }
    if (count > 0x1p32)
        fail(ctx, "the input '%s' would have %.3g random elements, which passes the limit of 2^32",
             printable(ctx, input->name), count);
    made.count = (size_t)count;
    void *elements = allocate(ctx, made.count + 1, element_bytes(made.type));
    for (size_t i = 0; !is_complex(made.type) && input->role != ROLE_STATE && i < made.count; i++)
        scalar_store(made.type, elements, i,
                     random_element(made.type, hash_word(hash_word(made.count, i), i)));
    made.elements = elements;
    return made;
}

bound_inputs random_inputs(context *ctx, const interface *model, const int64_t *dims) {
    tensor_data *tensors = NEW_ARRAY(ctx, tensor_data, model->input_count);
    for (size_t i = 0; i < model->input_count; i++)
        tensors[i] = random_tensor(ctx, &model->inputs[i], dims);
    return (bound_inputs){.tensors = tensors, .dims = dims};
}
