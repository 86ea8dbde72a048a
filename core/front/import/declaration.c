#include "front/import/declaration.h"

#include <string.h>

#include "base/types.h"
#include "front/import/messages.h"

bool is_blank_label(const char *label) {
    return !*label || !strcmp(label, "?") || !strcmp(label, "-1") || !strcmp(label, "None");
}

static declared_axis import_axis(context *ctx, const Onnx__TensorShapeProto__Dimension *dim) {
    declared_axis axis = {.size = -1};
    if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE &&
        dim->dim_value >= 0)
        axis.size = dim->dim_value;
    if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM) {
        const char *label = import_string(ctx, dim->dim_param);
        axis.label = is_blank_label(label) ? NULL : label;
    }
    return axis;
}

static const tensor_declaration *import_tensor_type(context *ctx, const Onnx__TypeProto *proto) {
    if (!proto || proto->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE)
        return NULL;
    const Onnx__TensorShapeProto *shape = proto->tensor_type->shape;
    size_t rank = shape ? shape->n_dim : 0;
    declared_axis *axes = NEW_ARRAY(ctx, declared_axis, rank);
    for (size_t axis = 0; axis < rank; axis++)
        axes[axis] = import_axis(ctx, shape->dim[axis]);
    tensor_declaration *tensor = NEW(ctx, tensor_declaration);
    *tensor = (tensor_declaration){proto->tensor_type->elem_type, shape != NULL, rank, axes};
    return tensor;
}

const declaration *import_declaration(context *ctx, const Onnx__TypeProto *type) {
    if (!type || type->value_case == ONNX__TYPE_PROTO__VALUE__NOT_SET)
        return NULL;
    declaration *found = NEW(ctx, declaration);
    found->is_optional = type->value_case == ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
    type = found->is_optional ? type->optional_type->elem_type : type;
    found->is_sequence = type && type->value_case == ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
    type = found->is_sequence ? type->sequence_type->elem_type : type;
    if (type && type->value_case == ONNX__TYPE_PROTO__VALUE_MAP_TYPE && !found->is_optional &&
        !found->is_sequence) {
        found->key_type = is_tensor_type(type->map_type->key_type)
                              ? (occ_type)type->map_type->key_type
                              : OCC_INT64;
        type = type->map_type->value_type;
    }
    found->tensor = import_tensor_type(ctx, type);
    return found;
}

const tensor_declaration *declared_tensor(const declaration *declared) {
    return declared && !declared->is_optional && !declared->is_sequence && !declared->key_type
               ? declared->tensor
               : NULL;
}

declared_axis declared_dim(const declaration *declared, int rank, int axis) {
    const tensor_declaration *tensor = declared_tensor(declared);
    return tensor && tensor->rank == (size_t)rank ? tensor->axes[axis]
                                                  : (declared_axis){.size = -1};
}
