/* Initializers and tensor attributes, which are only read once a node needs them. */
#include "base/types.h"
#include "front/import/messages.h"

struct stored_tensor {
    const Onnx__TensorProto *dense;
    const Onnx__SparseTensorProto *sparse;
};

const stored_tensor *import_tensor(context *ctx, const Onnx__TensorProto *dense,
                                   const Onnx__SparseTensorProto *sparse) {
    stored_tensor tensor = {dense, sparse};
    return dense || sparse ? duplicate(ctx, &tensor, sizeof tensor) : NULL;
}

tensor_data read_stored_tensor(model_file *file, const stored_tensor *tensor, const char *name) {
    return tensor->dense ? read_tensor(file, tensor->dense, name)
                         : read_sparse_tensor(file, tensor->sparse, name);
}

occ_type stored_type(const stored_tensor *tensor) {
    const Onnx__TensorProto *values = tensor->dense ? tensor->dense : tensor->sparse->values;
    return values && is_tensor_type(values->data_type) ? (occ_type)values->data_type : OCC_NO_TYPE;
}
