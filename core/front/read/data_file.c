#include "front/read/data_file.h"

#include "base/text.h"
#include "front/read/mixups.h"
#include "front/read/model_bytes.h"
#include "front/read/prescan.h"

data_file read_data_file(context *ctx, const char *path) {
    model_file *file = open_model_file(ctx, path);
    byte_span bytes = file->bytes->own;
    if (has_at(bytes, 0, "\x93NUMPY"))
        return (data_file){path, "", read_npy(file)};

    const char *shown = printable(ctx, path);
    refuse_mixups(ctx, shown, bytes);
    const Onnx__TensorProto *proto =
        unpack_checked(ctx, shown, bytes, &onnx__tensor_proto__descriptor);
    return (data_file){path, duplicate(ctx, proto->name.data, proto->name.len),
                       read_tensor(file, proto, NULL)};
}
