#include "tools/run/run.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output.h"
#include "front/data/containers.h"
#include "front/data/inputs.h"
#include "tools/run/blocks.h"
#include "tools/run/program.h"

static const char *absolute_stem(context *ctx, const char *source) {
    const char *shown = printable(ctx, source);
    char here[PATH_MAX] = "";
    if (access(source, R_OK) || (*source != '/' && !realpath(".", here)))
        fail(ctx, "cannot open %s: %s", shown, strerror(errno));
    return format(ctx, "%s%s%.*s", here, *here ? "/" : "", (int)strlen(source) - 2, source);
}

static const char *checked_weights(context *ctx, const char *path, size_t size) {
    size_t found = load_file(ctx, path).size;
    if (found != size)
        fail(ctx, "%s has %zu bytes, but the model's weights have %zu", printable(ctx, path), found,
             size);
    return path;
}

static bool are_all_npy(const input_files *given) {
    EACH (path, given->paths)
        if (strcmp(strrchr(*path, '.'), ".npy") != 0)
            return false;
    return given->paths.count > 0;
}

static const char *write_outputs(context *ctx, const char *folder, const interface *model,
                                 const tensor_data *outputs, bool prefers_npy) {
    text summary = {.ctx = ctx};
    LIST(output_file *) files = {0};
    for (size_t i = 0; i < model->output_count; i += tensors_in_value(&model->outputs[i])) {
        text message = {.ctx = ctx};
        bool is_npy = prefers_npy && encode_as_npy(&message, &model->outputs[i], &outputs[i]);
        if (!is_npy)
            encode_value(&message, &model->outputs[i], &outputs[i]);
        const char *path =
            format(ctx, "%s/output_%zu.%s", folder, files.count, is_npy ? "npy" : "pb");
        PUSH(ctx, files, begin_output(ctx, path));
        write_output(files.at[files.count - 1], text_string(&message), message.length);
        text_free(&message);
        text_printf(&summary, "wrote %s: '%s' %s\n", printable(ctx, path),
                    printable(ctx, model->outputs[i].name), show_outline(ctx, &outputs[i]));
    }
    commit_outputs(files.at, files.count);
    return text_string(&summary);
}

built_model build_model(const scratch *folder, const char *source) {
    const char *stem = absolute_stem(folder->ctx, source), *weights;
    built_model built = {.folder = folder, .program = build_program(folder, stem, &weights)};
    built.model = ask_interface(folder, built.program);
    built.timings = read_timings(folder->ctx, format(folder->ctx, "%s.h", stem), &built.model);
    if (built.model.weights_bytes)
        built.weights = checked_weights(folder->ctx, weights, built.model.weights_bytes);
    return built;
}

const char *run_source(const scratch *folder, const char *source, const char *inputs,
                       const char *outputs) {
    context *ctx = folder->ctx;
    input_files given = read_inputs(ctx, inputs);
    built_model built = build_model(folder, source);
    return write_outputs(ctx, outputs, &built.model, outputs_for(&built, &given),
                         are_all_npy(&given));
}
