#include "tools/verify/verify.h"

#include <unistd.h>

#include "base/table.h"
#include "front/data/compare.h"
#include "front/data/containers.h"
#include "tools/run/blocks.h"
#include "tools/run/run.h"

typedef struct {
    context *ctx;
    const compile_options *options;
    built_model built;
    table rows;
    const char *first_difference;
} verifier;

static path_list data_sets_in(context *ctx, const char *folder) {
    path_list sets = {0};
    for (const char *set;
         !access(set = format(ctx, "%s/test_data_set_%zu", folder, sets.count), F_OK);)
        PUSH(ctx, sets, set);
    if (sets.count == 0)
        PUSH(ctx, sets, folder);
    return sets;
}

static void compare_output(verifier *self, const tensor_info *output, const tensor_data *got,
                           const data_file *expected) {
    context *ctx = self->ctx;
    const char *name = printable(ctx, output->name), *outline = show_outline(ctx, got);
    if (!expected->path) {
        add_row(&self->rows, name, outline, "", "no expected values", "");
        return;
    }
    const char *path = printable(ctx, expected->path);
    comparison result =
        compare_tensors(ctx, got, &expected->tensor,
                        tolerance_for(output, &expected->tensor, self->options->allowed));
    add_row(&self->rows, name, outline, format(ctx, "%.3g", result.worst_error),
            result.complaint ? format(ctx, "%zu WRONG", result.wrong_count) : "ok", path);
    if (result.complaint && !self->first_difference)
        self->first_difference =
            format(ctx, "the output '%s' differs from %s: %s", name, path, result.complaint);
}

static void verify_set(verifier *self, const input_files *given) {
    context *ctx = self->ctx;
    const interface *model = &self->built.model;
    const data_file *expected = read_expected(ctx, given->folder, model, self->options);
    const tensor_data *outputs = outputs_for(&self->built, given);
    for (size_t i = 0; i < model->output_count; i++) {
        tensor_data got = outputs[i];
        data_file wanted = expected[i];
        if (wanted.path)
            keep_shared_steps(&self->built, i, &got, &wanted.tensor);
        compare_output(self, &model->outputs[i], &got, &wanted);
        if (model->outputs[i].role == ROLE_PRESENCE && !*(const char *)outputs[i].elements)
            i += tensors_in_value(&model->outputs[i + 1]);
    }
}

void verify_source(const scratch *folder, const char *source, const char *data,
                   const compile_options *options, const char **report) {
    context *ctx = folder->ctx;
    path_list folders = data_sets_in(ctx, data);
    LIST(input_files) sets = {0};
    EACH (set, folders)
        PUSH(ctx, sets, read_inputs(ctx, *set));
    verifier self = {
        ctx, options, build_model(folder, source), {.ctx = ctx, .alignments = "llrll"}, NULL};
    add_row(&self.rows, "output", "type", "worst error", "result", "expected");
    EACH (set, sets) {
        set->adapted_by = options;
        verify_set(&self, set);
    }
    text out = {.ctx = ctx};
    print_table(&self.rows, &out);
    *report = text_string(&out);
    if (self.first_difference)
        fail(ctx, "%s\nhint: try -O0, and --keep TENSOR to find where it starts",
             self.first_difference);
}
