#include <string.h>

#include "front/data/compare.h"
#include "front/data/containers.h"
#include "front/data/inputs.h"

typedef struct {
    context *ctx;
    const compile_options *options;
    path_list paths;
    const char **names; /* inside each file; "" if it has none */
    size_t value_count; /* of the model's outputs */
} expectations;

typedef struct {
    context *ctx;
    const char *path, *name;
} name_search;

static void read_name(void *argument) {
    name_search *search = argument;
    search->name = read_data_file(search->ctx, search->path).name;
}

/* Only a tensor's file has a name to match. */
static const char *name_inside(context *ctx, const char *path) {
    size_t earlier = diagnostic_count(ctx);
    name_search search = {ctx, path, ""};
    attempt(ctx, read_name, &search);
    keep_diagnostics(ctx, earlier);
    return search.name;
}

static const char *name_in_model(const compile_options *options, const char *name) {
    EACH (rename, options->renames)
        if (!strcmp(rename->value, name))
            return rename->key;
    return name;
}

/* Files go by number while the outputs are the model's own, and otherwise by name if they can. */
static const char *path_for(const expectations *self, const tensor_info *output, size_t position) {
    const compile_options *options = self->options;
    bool is_numbered = position < self->paths.count;
    if (!options->only_outputs && !options->kept.count && self->paths.count == self->value_count)
        return self->paths.at[position];
    for (size_t i = 0; i < self->paths.count; i++)
        if (!strcmp(self->names[i], name_in_model(options, output->name)))
            return self->paths.at[i];
    if (options->only_outputs)
        is_numbered = self->paths.count == self->value_count && !*self->names[position];
    return is_numbered ? self->paths.at[position] : NULL;
}

static bool is_kept(const compile_options *options, const char *name) {
    EACH (kept, options->kept)
        if (!strcmp(*kept, name) || !strcmp(*kept, name_in_model(options, name)))
            return true;
    return false;
}

const data_file *read_expected(context *ctx, const char *folder, const interface *model,
                               const compile_options *options) {
    expectations self = {.ctx = ctx, .options = options};
    self.paths = numbered_files(ctx, folder, "output");
    self.names = NEW_ARRAY(ctx, const char *, self.paths.count);
    for (size_t i = 0; i < self.paths.count; i++)
        self.names[i] = name_inside(ctx, self.paths.at[i]);
    for (size_t i = 0; i < model->output_count; i += tensors_in_value(&model->outputs[i]))
        self.value_count++;

    data_file *files = NEW_ARRAY(ctx, data_file, model->output_count);
    for (size_t i = 0, position = 0; i < model->output_count;
         i += tensors_in_value(&model->outputs[i]), position++) {
        const tensor_info *output = &model->outputs[i];
        const char *path = path_for(&self, output, position);
        if (path) {
            read_value(ctx, path, output, &files[i]);
            files[i].tensor = adapt_to_port(ctx, output, files[i].tensor, options);
        } else if (!is_kept(options, output->name) || self.paths.count == 0) {
            fail(ctx, "%s has no output_N.pb or output_N.npy for output %zu, '%s'",
                 printable(ctx, folder), position, printable(ctx, output->name));
        }
    }
    return files;
}
