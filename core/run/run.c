#include "run/run.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "base/types.h"
#include "read/wire.h"
#include "run/inputs.h"
#include "run/program.h"

static const char *absolute_stem(context *ctx, const char *source) {
    const char *shown = printable(ctx, source);
    char here[PATH_MAX] = "";
    if (access(source, R_OK) || (*source != '/' && !realpath(".", here)))
        fail(ctx, "cannot open %s: %s", shown, strerror(errno));
    return format(ctx, "%s%s%.*s", here, *here ? "/" : "", (int)strlen(source) - 2, source);
}

static const char *find_weights(context *ctx, const char *stem, size_t size) {
    const char *path = format(ctx, "%s.bin", stem);
    size_t found = load_file(ctx, path).bytes.size;
    if (found != size)
        fail(ctx, "%s has %zu bytes, but the model's weights have %zu", printable(ctx, path), found,
             size);
    return path;
}

static void write_tensor(context *ctx, output_file *file, const char *name,
                         const tensor_data *tensor) {
    const ProtobufCMessageDescriptor *schema = &onnx__tensor_proto__descriptor;
    text fields = {.ctx = ctx};
    for (int axis = 0; axis < tensor->rank; axis++)
        put_integer(&fields, field_number(schema, "dims"), tensor->dims[axis]);
    put_integer(&fields, field_number(schema, "data_type"), tensor->type);
    put_bytes(&fields, field_number(schema, "name"), name, strlen(name));

    size_t raw_size = 0;
    if (tensor->type == OCC_STRING) {
        const char *const *strings = tensor->elements;
        for (size_t i = 0; i < tensor->count; i++)
            put_bytes(&fields, field_number(schema, "string_data"), strings[i], strlen(strings[i]));
    } else {
        raw_size = packed_bytes(tensor->type, tensor->count);
        put_tag(&fields, field_number(schema, "raw_data"), PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
        put_varint(&fields, raw_size);
    }
    write_output(file, fields.bytes, fields.length);
    write_output(file, tensor->elements, raw_size);
}

static const char *write_outputs(context *ctx, const char *folder, const interface *model,
                                 const tensor_data *outputs) {
    text summary = {.ctx = ctx};
    output_file **files = NEW_ARRAY(ctx, output_file *, model->output_count);
    for (size_t i = 0; i < model->output_count; i++) {
        const char *path = format(ctx, "%s/output_%zu.pb", folder, i),
                   *name = model->outputs[i].name;
        files[i] = begin_output(ctx, path);
        write_tensor(ctx, files[i], name, &outputs[i]);
        text_printf(&summary, "wrote %s: '%s' %s\n", printable(ctx, path), printable(ctx, name),
                    show_outline(ctx, &outputs[i]));
    }
    commit_outputs(files, model->output_count);
    return text_string(&summary);
}

const char *run_source(const scratch *folder, const char *source, const char *inputs,
                       const char *outputs) {
    context *ctx = folder->ctx;
    const char *stem = absolute_stem(ctx, source);
    input_files given = read_inputs(ctx, inputs);
    const char *program = build_program(folder, stem);
    interface model = ask_interface(folder, program);
    bound_inputs bound = bind_inputs(ctx, &given, &model);
    const char *weights = model.weights_bytes ? find_weights(ctx, stem, model.weights_bytes) : NULL;
    return write_outputs(ctx, outputs, &model,
                         ask_outputs(folder, program, &model, weights, bound.dims, bound.tensors));
}
