#include "tools/run/exchange.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output.h"
#include "base/types.h"

typedef struct {
    context *ctx;
    byte_span rest;
} reply;

static void require(const reply *from, bool condition) {
    if (!condition)
        fail(from->ctx, "the model's program gave a malformed reply");
}

static const void *get_bytes(reply *from, size_t size) {
    require(from, size <= from->rest.size);
    from->rest = skip_bytes(from->rest, size);
    return from->rest.at - size;
}

static int64_t get_number(reply *from) {
    int64_t number;
    memcpy(&number, get_bytes(from, sizeof number), sizeof number);
    return number;
}

static const char *get_string(reply *from) {
    size_t size = (size_t)get_number(from);
    const char *string = get_bytes(from, size);
    require(from, size && !string[size - 1]);
    return string;
}

static tensor_data get_tensor(reply *from, tensor_data output) {
    output.count = 1;
    for (int axis = 0; axis < output.rank; axis++) {
        output.dims[axis] = get_number(from);
        output.count *= (size_t)output.dims[axis];
    }
    if (output.type != OCC_STRING) {
        size_t size = (size_t)get_number(from);
        require(from, size == packed_bytes(output.type, output.count));
        output.elements = get_bytes(from, size);
        return output;
    }
    const char **strings = NEW_ARRAY(from->ctx, const char *, output.count);
    for (size_t i = 0; i < output.count; i++)
        strings[i] = get_string(from);
    output.elements = strings;
    return output;
}

static tensor_info *get_tensor_infos(reply *from, size_t count) {
    tensor_info *infos = NEW_ARRAY(from->ctx, tensor_info, count);
    for (tensor_info *info = infos; info < infos + count; info++) {
        info->name = get_string(from);
        int64_t type = get_number(from), rank = get_number(from);
        require(from, is_tensor_type(type) && rank >= 0 && rank <= OCC_MAX_RANK);
        info->outline = (tensor_data){.type = (occ_type)type, .rank = (int)rank};
        for (int axis = 0; axis < rank; axis++)
            info->outline.dims[axis] = get_number(from);
        memcpy(&info->scale, get_bytes(from, sizeof info->scale), sizeof info->scale);
        info->zero_point = (int)get_number(from);
        info->role = (port_role)get_number(from);
        if (info->role == ROLE_LABELLED_ROWS)
            info->labels =
                get_tensor(from, (tensor_data){.type = (occ_type)get_number(from), .rank = 1});
    }
    return infos;
}

/* A board's command line has no room for paths, nor for their spaces. */
static word_list short_names(const scratch *folder, const char *path, const char *request,
                             const char *weights) {
    word_list names = {0};
    PUSH(folder->ctx, names, basename(path));
    if (request)
        PUSH(folder->ctx, names, basename(request));
    if (weights && symlink(weights, scratch_path(folder, "weights")) && errno != EEXIST)
        fail(folder->ctx, "cannot link to the weights: %s", strerror(errno));
    if (weights)
        PUSH(folder->ctx, names, "weights");
    return names;
}

/* `request` and `weights` may be NULL. */
static reply ask(const scratch *folder, harnessed program, const char *request,
                 const char *weights) {
    const char *path = scratch_path(folder, request ? "outputs" : "interface");
    const char *words[] = {program.path, path, request, weights};
    word_list command = {words, COUNT_OF(words), COUNT_OF(words)};
    (void)remove(path); /* an earlier reply is still mapped, and must not change */
    if (program.where)
        run_on_board(folder, program.where, program.path,
                     short_names(folder, path, request, weights));
    else
        execute(folder, command, "the model");
    return (reply){folder->ctx, load_file(folder->ctx, path)};
}

interface ask_interface(const scratch *folder, harnessed program) {
    reply from = ask(folder, program, NULL, NULL);
    interface model = {.weights_bytes = (size_t)get_number(&from)};
    model.dim_count = (size_t)get_number(&from);
    model.dims = NEW_ARRAY(folder->ctx, dim_info, model.dim_count);
    for (size_t i = 0; i < model.dim_count; i++) {
        model.dims[i].name = get_string(&from);
        model.dims[i].min = (uint64_t)get_number(&from);
        model.dims[i].max = (uint64_t)get_number(&from);
    }
    model.input_count = (size_t)get_number(&from);
    model.output_count = (size_t)get_number(&from);
    model.inputs = get_tensor_infos(&from, model.input_count);
    model.outputs = get_tensor_infos(&from, model.output_count);
    for (const tensor_info *each = model.inputs; each < model.inputs + model.input_count; each++)
        for (int axis = 0; axis < each->outline.rank; axis++)
            require(&from, each->outline.dims[axis] >= -(int64_t)model.dim_count);
    return model;
}

static void put_number(output_file *request, int64_t number) {
    write_output(request, &number, sizeof number);
}

static void put_block(output_file *request, const void *bytes, size_t size) {
    put_number(request, (int64_t)size);
    write_output(request, bytes, size);
}

static void put_input(output_file *request, const tensor_data *input) {
    if (input->type != OCC_STRING) {
        put_block(request, input->elements, packed_bytes(input->type, input->count));
        return;
    }
    const char *const *strings = input->elements;
    for (size_t i = 0; i < input->count; i++)
        put_block(request, strings[i], strlen(strings[i]) + 1);
}

enum { TIMED_BLOCKS = 256 }; /* from the start of a stream */

/* With `milliseconds` of 0, the model runs once and the reply has its outputs. */
static reply ask_to_run(const built_model *built, bound_inputs inputs, size_t step_count,
                        int64_t milliseconds) {
    const interface *model = &built->model;
    const char *path = scratch_path(built->folder, "inputs");
    output_file *request = begin_output(built->folder->ctx, path);
    put_number(request, milliseconds);
    put_number(request, (int64_t)step_count);
    put_number(request, built->timings ? TIMED_BLOCKS : 0);
    write_output(request, inputs.dims, model->dim_count * sizeof *inputs.dims);
    for (size_t i = 0; i < model->output_count; i++)
        put_number(request, occ_type_bits(model->outputs[i].outline.type));
    for (size_t i = 0; i < model->input_count; i++)
        put_input(request, &inputs.tensors[i]);
    for (const bound_inputs *block = inputs.next; block; block = block->next) {
        write_output(request, block->dims, model->dim_count * sizeof *block->dims);
        for (size_t i = 1; i < model->input_count; i++)
            put_input(request, &block->tensors[i]);
    }
    commit_outputs(&request, 1);
    return ask(built->folder, built->program, path, built->weights);
}

const tensor_data *ask_outputs(const built_model *built, bound_inputs inputs) {
    reply from = ask_to_run(built, inputs, 0, 0);
    size_t each = built->model.output_count, count = 0;
    for (const bound_inputs *block = &inputs; block; block = block->next)
        count += each;
    tensor_data *outputs = NEW_ARRAY(from.ctx, tensor_data, count);
    for (size_t i = 0; i < count; i++)
        outputs[i] = get_tensor(&from, built->model.outputs[i % each].outline);
    return outputs;
}

static double get_cost(const built_model *built, reply *from) {
    return (double)get_number(from) * (built->program.where ? 1 : 1e-12);
}

timings ask_timings(const built_model *built, bound_inputs inputs, size_t step_count,
                    double seconds) {
    reply from = ask_to_run(built, inputs, step_count, 1 + (int64_t)(seconds * 1000));
    timings measured = {.runs = get_number(&from)};
    measured.median = get_cost(built, &from);
    measured.fastest = get_cost(built, &from);
    measured.steps = NEW_ARRAY(from.ctx, step_timing, step_count);
    for (size_t i = 0; i < step_count; i++) {
        measured.steps[i].seconds = get_cost(built, &from);
        measured.steps[i].calls = (double)get_number(&from);
    }
    if (built->timings && !built->program.where) {
        measured.mean_block = get_cost(built, &from);
        measured.worst_block = get_cost(built, &from);
    }
    measured.dims = NEW_ARRAY(from.ctx, int64_t, built->model.dim_count);
    for (size_t i = 0; i < built->model.dim_count; i++)
        measured.dims[i] = get_number(&from);
    return measured;
}
