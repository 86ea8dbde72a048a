#include "front/data/inputs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "front/data/containers.h"

path_list numbered_files(context *ctx, const char *folder, const char *stem) {
    path_list paths = {0};
    const char *shown = printable(ctx, folder);
    if (access(format(ctx, "%s/.", folder), F_OK))
        fail(ctx, "cannot open the folder %s: %s", shown, strerror(errno));
    for (size_t i = 0;; i++) {
        const char *pb = format(ctx, "%s/%s_%zu.pb", folder, stem, i);
        const char *npy = format(ctx, "%s/%s_%zu.npy", folder, stem, i);
        bool has_pb = !access(pb, F_OK), has_npy = !access(npy, F_OK);
        if (has_pb && has_npy)
            fail(ctx, "%s has both %s and %s; remove one", shown, basename(pb), basename(npy));
        if (!has_pb && !has_npy)
            return paths;
        PUSH(ctx, paths, has_pb ? pb : npy);
    }
}

input_files read_inputs(context *ctx, const char *folder) {
    return (input_files){folder, folder ? numbered_files(ctx, folder, "input") : (path_list){0},
                         NULL};
}

/* "'x' float[batch,3]" */
static const char *show_input(context *ctx, const interface *model, const tensor_info *input) {
    text out = {.ctx = ctx};
    text_printf(&out, "'%s' %s[", printable(ctx, input->name), occ_type_name(input->outline.type));
    for (int axis = 0; axis < input->outline.rank; axis++) {
        int64_t size = input->outline.dims[axis];
        text_printf(&out, "%s%s", axis ? "," : "",
                    size < 0 ? printable(ctx, model->dims[-1 - size].name)
                             : format(ctx, "%lld", (long long)size));
    }
    text_add_char(&out, ']');
    return text_string(&out);
}

/* Files go by number. Only where there are too many, as after --const, do they go by name. */
static const char *path_for(context *ctx, const input_files *given, const interface *model,
                            const tensor_info *input, size_t position) {
    if (!given->folder)
        fail(ctx, "the model has the input %s: give --inputs DIR", show_input(ctx, model, input));
    const char *shown = printable(ctx, given->folder);
    if (position >= given->paths.count)
        fail(ctx, "%s has no input_%zu.pb or input_%zu.npy, for the input %s", shown, position,
             position, show_input(ctx, model, input));
    size_t values = 0;
    for (size_t i = 0; i < model->input_count; i += tensors_in_value(&model->inputs[i]))
        values++;
    if (given->paths.count <= values)
        return given->paths.at[position];
    EACH (path, given->paths)
        if (values == model->input_count && !strcmp(read_data_file(ctx, *path).name, input->name))
            return *path;
    fail(ctx, "%s has %zu input files, but the model has %s", shown, given->paths.count,
         plural(ctx, (int64_t)values, "input", "inputs"));
}

typedef struct {
    context *ctx;
    const interface *model;
    int64_t *dims;
    const data_file **setters; /* of each dimension, or NULL */
} binder;

/* NULL, or the reason why `size` does not suit the dimension. */
static const char *bind_dim(binder *b, size_t which, int64_t size, const data_file *file) {
    const dim_info *dim = &b->model->dims[which];
    const char *name = printable(b->ctx, dim->name);
    if (b->setters[which] && b->dims[which] != size)
        return format(b->ctx, ", and %s is %lld in %s", name, (long long)b->dims[which],
                      printable(b->ctx, b->setters[which]->path));
    if ((uint64_t)size < dim->min || (uint64_t)size > dim->max)
        return format(b->ctx, ", with %s in %llu..%llu", name, (unsigned long long)dim->min,
                      (unsigned long long)dim->max);
    b->dims[which] = size;
    b->setters[which] = file;
    return NULL;
}

static void bind_file(binder *b, const tensor_info *input, const data_file *file) {
    const tensor_data *wanted = &input->outline, *found = &file->tensor;
    const char *mismatch = found->type != wanted->type || found->rank != wanted->rank ? "" : NULL;
    for (int axis = 0; !mismatch && axis < wanted->rank; axis++) {
        if (wanted->dims[axis] < 0)
            mismatch = bind_dim(b, (size_t)(-1 - wanted->dims[axis]), found->dims[axis], file);
        else if (wanted->dims[axis] != found->dims[axis])
            mismatch = "";
    }
    if (mismatch)
        fail(b->ctx, "%s is %s, but the model's input is %s%s", printable(b->ctx, file->path),
             show_outline(b->ctx, found), show_input(b->ctx, b->model, input), mismatch);
}

bound_inputs bind_inputs(context *ctx, const input_files *given, const interface *model) {
    tensor_data *tensors = NEW_ARRAY(ctx, tensor_data, model->input_count);
    binder b = {ctx, model, NEW_ARRAY(ctx, int64_t, model->dim_count),
                NEW_ARRAY(ctx, const data_file *, model->dim_count)};
    data_file *files = NEW_ARRAY(ctx, data_file, model->input_count);
    for (size_t i = 0, position = 0; i < model->input_count;
         i += tensors_in_value(&model->inputs[i]))
        read_value(ctx, path_for(ctx, given, model, &model->inputs[i], position++),
                   &model->inputs[i], &files[i]);
    for (size_t i = 0; i < model->input_count; i++) {
        if (given->adapted_by)
            files[i].tensor =
                adapt_to_port(ctx, &model->inputs[i], files[i].tensor, given->adapted_by);
        bind_file(&b, &model->inputs[i], &files[i]);
        tensors[i] = files[i].tensor;
    }
    return (bound_inputs){.tensors = tensors, .dims = b.dims};
}
