#include "tools/run/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/types.h"

static bool read_timing(char **rest, const tensor_info *tensor, tensor_timing *found) {
    int64_t numbers[3];
    for (int i = 0; i < 3; i++)
        numbers[i] = strtoll(*rest + strspn(*rest, "{}, "), rest, 10);
    *found = (tensor_timing){(int)numbers[0], numbers[1], numbers[2]};
    return found->rate == 0 || (numbers[0] >= 0 && numbers[0] < tensor->outline.rank &&
                                found->rate > 0 && found->delay >= 0);
}

const tensor_timing *read_timings(context *ctx, const char *header_path, const interface *model) {
    static const char ending[] = "_STREAM_TENSORS {";
    byte_span bytes = load_file(ctx, header_path);
    char *lines = duplicate(ctx, bytes.at, bytes.size), *rest = NULL;
    for (char *line; !rest && (line = strsep(&lines, "\n"));)
        rest = strncmp(line, "#define ", strlen("#define ")) ? NULL : strstr(line, ending);
    if (!rest)
        return NULL;
    rest += strlen(ending);

    size_t count = model->input_count + model->output_count;
    tensor_timing *timings = NEW_ARRAY(ctx, tensor_timing, count);
    bool is_valid = true, has_signal = false;
    for (size_t i = 0; i < count; i++) {
        bool is_input = i < model->input_count;
        is_valid &= read_timing(
            &rest, is_input ? &model->inputs[i] : &model->outputs[i - model->input_count],
            &timings[i]);
        has_signal |= is_input && timings[i].rate;
    }
    if (!is_valid || !has_signal)
        fail(ctx, "%s does not describe the model's stream", printable(ctx, header_path));
    return timings;
}

/* A tensor of zeros like `x`, with `steps` along an axis. */
static tensor_data with_steps(context *ctx, tensor_data x, int axis, int64_t steps) {
    x.dims[axis] = steps;
    x.count = 1;
    for (int i = 0; i < x.rank; i++)
        x.count *= (size_t)x.dims[i];
    x.elements = allocate(ctx, x.count + 1, element_bytes(x.type));
    return x;
}

/* Copies the steps that both have, where step 0 of `from` is step `place` of `to`. */
static void copy_steps(const tensor_data *to, const tensor_data *from, int axis, int64_t place) {
    size_t rows = 1, bytes = element_bytes(to->type);
    for (int i = 0; i < to->rank; i++) {
        rows *= i < axis ? (size_t)to->dims[i] : 1;
        bytes *= i > axis ? (size_t)to->dims[i] : 1;
    }
    int64_t first = place > 0 ? place : 0, end = place + from->dims[axis];
    end = end < to->dims[axis] ? end : to->dims[axis];
    for (size_t row = 0; first < end && row < rows; row++)
        memcpy((char *)to->elements + (row * (size_t)to->dims[axis] + (size_t)first) * bytes,
               (const char *)from->elements +
                   (row * (size_t)from->dims[axis] + (size_t)(first - place)) * bytes,
               (size_t)(end - first) * bytes);
}

static tensor_data part_of(context *ctx, const tensor_data *x, int axis, int64_t first,
                           int64_t steps) {
    tensor_data part = with_steps(ctx, *x, axis, steps);
    copy_steps(&part, x, axis, -first);
    return part;
}

/* Without the state, and with one dimension of any size for time. */
static interface for_whole_signals(context *ctx, const built_model *built) {
    interface whole = built->model;
    whole.inputs = duplicate(ctx, whole.inputs + 1, --whole.input_count * sizeof *whole.inputs);
    whole.dims = duplicate(ctx, &(dim_info){"time", 1, INT32_MAX}, sizeof(dim_info));
    whole.dim_count = 1;
    for (size_t i = 0; i < whole.input_count; i++) {
        tensor_data *outline = &whole.inputs[i].outline;
        for (int axis = 0; axis < outline->rank; axis++)
            if (outline->dims[axis] < 0) /* the model's rules fix it */
                outline->dims[axis] = (int64_t)built->model.dims[-1 - outline->dims[axis]].min;
        if (built->timings[i + 1].rate)
            outline->dims[built->timings[i + 1].axis] = -1;
    }
    return whole;
}

/* In strides of the input. */
typedef struct {
    int64_t stride, least, most;
    int64_t dim; /* that says how long a block is; -1 if they are fixed */
} block_sizes;

static block_sizes sizes_of(const built_model *built) {
    size_t i = 0;
    while (!built->timings[i].rate)
        i++;
    int64_t stride = built->timings[i].rate;
    int64_t steps = built->model.inputs[i].outline.dims[built->timings[i].axis];
    if (steps >= 0)
        return (block_sizes){stride, steps / stride, steps / stride, -1};
    const dim_info *dim = &built->model.dims[-1 - steps];
    return (block_sizes){stride, ((int64_t)dim->min + stride - 1) / stride,
                         (int64_t)dim->max / stride, -1 - steps};
}

static bound_inputs block_of(const built_model *built, const tensor_data *wholes, block_sizes sizes,
                             int64_t first, int64_t strides) {
    context *ctx = built->folder->ctx;
    tensor_data *tensors = NEW_ARRAY(ctx, tensor_data, built->model.input_count);
    int64_t *dims = NEW_ARRAY(ctx, int64_t, built->model.dim_count);
    if (sizes.dim >= 0)
        dims[sizes.dim] = strides * sizes.stride;
    if (first == 0)
        tensors[0] =
            with_steps(ctx, built->model.inputs->outline, 0, built->model.inputs->outline.dims[0]);
    for (size_t i = 1; i < built->model.input_count; i++)
        tensors[i] = built->timings[i].rate ? part_of(ctx, &wholes[i - 1], built->timings[i].axis,
                                                      first * sizes.stride, strides * sizes.stride)
                                            : wholes[i - 1];
    return (bound_inputs){.tensors = tensors, .dims = dims};
}

static tensor_data joined_output(const built_model *built, const tensor_data *parts, size_t count,
                                 size_t output, int64_t strides) {
    size_t each = built->model.output_count;
    tensor_timing timing = built->timings[built->model.input_count + output];
    if (!timing.rate)
        return parts[(count - 1) * each + output];
    int64_t steps = strides * timing.rate - timing.delay, place = -timing.delay;
    if (steps <= 0)
        fail(built->folder->ctx, "the signal is too short: '%s' starts after %lld of its steps",
             printable(built->folder->ctx, built->model.outputs[output].name),
             (long long)timing.delay);
    tensor_data whole = with_steps(built->folder->ctx, parts[output], timing.axis, steps);
    for (const tensor_data *part = parts + output; part < parts + count * each; part += each) {
        copy_steps(&whole, part, timing.axis, place);
        place += part->dims[timing.axis];
    }
    return whole;
}

bound_inputs first_run_of(const built_model *built, const input_files *given) {
    context *ctx = built->folder->ctx;
    if (!built->timings)
        return bind_inputs(ctx, given, &built->model);
    interface whole = for_whole_signals(ctx, built);
    block_sizes sizes = sizes_of(built);
    return block_of(built, bind_inputs(ctx, given, &whole).tensors, sizes, 0, sizes.most);
}

const tensor_data *outputs_for(const built_model *built, const input_files *given) {
    context *ctx = built->folder->ctx;
    if (!built->timings)
        return ask_outputs(built, bind_inputs(ctx, given, &built->model));
    interface whole = for_whole_signals(ctx, built);
    bound_inputs signals = bind_inputs(ctx, given, &whole);
    block_sizes sizes = sizes_of(built);
    int64_t length = signals.dims[0] / sizes.stride;
    /* Uneven blocks, so that a check covers their sizes too. */
    LIST(bound_inputs) blocks = {0};
    for (int64_t first = 0, strides; first < length || blocks.count == 0; first += strides) {
        strides = sizes.least + (int64_t)((hash_word(1, blocks.count) >> 8) %
                                          (uint64_t)(sizes.most - sizes.least + 1));
        PUSH(ctx, blocks, block_of(built, signals.tensors, sizes, first, strides));
    }
    for (size_t i = 1; i < blocks.count; i++)
        blocks.at[i - 1].next = &blocks.at[i];
    const tensor_data *parts = ask_outputs(built, blocks.at[0]);
    tensor_data *outputs = NEW_ARRAY(ctx, tensor_data, built->model.output_count);
    for (size_t i = 0; i < built->model.output_count; i++)
        outputs[i] = joined_output(built, parts, blocks.count, i, length);
    return outputs;
}

void keep_shared_steps(const built_model *built, size_t output, tensor_data *got,
                       tensor_data *expected) {
    const tensor_timing *timing =
        built->timings ? &built->timings[built->model.input_count + output] : NULL;
    if (!timing || !timing->rate || got->rank != expected->rank || got->type != expected->type ||
        expected->dims[timing->axis] == 0)
        return;
    tensor_data *longer = got->dims[timing->axis] > expected->dims[timing->axis] ? got : expected;
    *longer = part_of(built->folder->ctx, longer, timing->axis, 0,
                      (longer == got ? expected : got)->dims[timing->axis]);
}
