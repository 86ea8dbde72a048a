#include "tools/bench/bench.h"

#include <stdlib.h>

#include "base/table.h"
#include "plan/cost/cost.h"
#include "tools/run/blocks.h"
#include "tools/run/run.h"

typedef struct {
    context *ctx;
    const sizing *sizes;
    cost_list costs;
    timings times;
    bool is_counted;                    /* in instructions */
    double step_seconds, multiply_adds; /* of one whole run */
} profile;

static const char *show_seconds(context *ctx, double seconds) {
    if (seconds < 1e-3)
        return format(ctx, "%.2f us", seconds * 1e6);
    return seconds < 1 ? format(ctx, "%.3f ms", seconds * 1e3) : format(ctx, "%.3f s", seconds);
}

static double gigaflops(double multiply_adds, double seconds) {
    return seconds > 0 ? 2 * multiply_adds / seconds / 1e9 : 0;
}

static double work_of(const profile *self, size_t position) {
    return self->costs.at[position].multiply_adds * self->times.steps[position].calls;
}

typedef struct {
    const char *operators;
    size_t steps;
    double seconds, multiply_adds;
} operator_total;
typedef LIST(operator_total *) total_list;

static int slowest_first(const void *a, const void *b) {
    double first = (*(operator_total *const *)a)->seconds,
           second = (*(operator_total *const *)b)->seconds;
    return (first < second) - (first > second);
}

static total_list totals_by_operators(const profile *self) {
    total_list totals = {0};
    map by_name = {0};
    for (size_t i = 0; i < self->costs.count; i++) {
        if (self->times.steps[i].calls == 0)
            continue;
        operator_total *total = map_get(&by_name, self->costs.at[i].operators);
        if (!total) {
            total = NEW(self->ctx, operator_total);
            total->operators = self->costs.at[i].operators;
            map_put(self->ctx, &by_name, total->operators, total);
            PUSH(self->ctx, totals, total);
        }
        total->steps++;
        total->seconds += self->times.steps[i].seconds;
        total->multiply_adds += work_of(self, i);
    }
    if (totals.count > 0)
        qsort(totals.at, totals.count, sizeof(operator_total *), slowest_first);
    return totals;
}

/* A short list of steps is its own summary. */
static void print_totals(const profile *self, text *out) {
    enum { MOST_STEPS_ALONE = 24 };
    context *ctx = self->ctx;
    if (self->costs.count <= MOST_STEPS_ALONE)
        return;
    table rows = {.ctx = ctx, .alignments = "rrrrrl"};
    add_row(&rows, "steps", "time", "share", "MACs", "GFLOP/s", "operators");
    total_list totals = totals_by_operators(self);
    EACH (each, totals) {
        double seconds = (*each)->seconds, work = (*each)->multiply_adds;
        add_row(&rows, format(ctx, "%zu", (*each)->steps), show_seconds(ctx, seconds),
                format(ctx, "%.1f%%", seconds > 0 ? 100 * seconds / self->step_seconds : 0),
                work > 0 ? show_amount(ctx, work) : "",
                work > 0 ? format(ctx, "%.1f", gigaflops(work, seconds)) : "", (*each)->operators);
    }
    print_table(&rows, out);
    text_add(out, "\n");
}

static void print_steps(const profile *self, text *out) {
    context *ctx = self->ctx;
    table rows = {.ctx = ctx, .alignments = "rrrrrlll"};
    add_row(&rows, "step", "time", "share", "MACs", "GFLOP/s", "operators", "result", "nodes");
    for (size_t i = 0; i < self->costs.count; i++) {
        const step_cost *cost = &self->costs.at[i];
        step_timing time = self->times.steps[i];
        double work = work_of(self, i);
        if (time.calls == 0)
            continue;
        add_row(
            &rows, format(ctx, "%zu", i), show_seconds(ctx, time.seconds),
            format(ctx, "%.1f%%", time.seconds > 0 ? 100 * time.seconds / self->step_seconds : 0),
            work > 0 ? show_amount(ctx, work) : "",
            work > 0 ? format(ctx, "%.1f", gigaflops(work, time.seconds)) : "",
            time.calls > 1 ? format(ctx, "%.0f x %s", time.calls, cost->operators)
                           : cost->operators,
            cost->result, show_nodes(ctx, cost));
    }
    print_table(&rows, out);
}

static void print_instructions(const profile *self, text *out) {
    context *ctx = self->ctx;
    table rows = {.ctx = ctx, .alignments = "rrrrrlll"};
    add_row(&rows, "step", "instructions", "share", "MACs", "per MAC", "operators", "result",
            "nodes");
    for (size_t i = 0; i < self->costs.count; i++) {
        const step_cost *cost = &self->costs.at[i];
        double count = self->times.steps[i].seconds, calls = self->times.steps[i].calls,
               work = work_of(self, i);
        if (calls > 0)
            add_row(&rows, format(ctx, "%zu", i), format(ctx, "%.0f", count),
                    format(ctx, "%.1f%%", count > 0 ? 100 * count / self->step_seconds : 0),
                    work > 0 ? show_amount(ctx, work) : "",
                    work > 0 ? format(ctx, "%.2f", count / work) : "",
                    calls > 1 ? format(ctx, "%.0f x %s", calls, cost->operators) : cost->operators,
                    cost->result, show_nodes(ctx, cost));
    }
    print_table(&rows, out);
    const char *sizes = show_sizes(self->sizes);
    text_printf(out,
                "%.0f instructions under QEMU, for target %s%s%s; a real core takes more cycles "
                "than that\n",
                self->times.median, self->sizes->owner->target->name, *sizes ? " at " : "", sizes);
}

static void print_text(const profile *self, text *out) {
    context *ctx = self->ctx;
    const char *sizes = show_sizes(self->sizes);
    print_totals(self, out);
    print_steps(self, out);
    text_printf(out, "median latency %s (fastest %s, %s), for target %s%s%s\n",
                show_seconds(ctx, self->times.median), show_seconds(ctx, self->times.fastest),
                plural(ctx, self->times.runs, "run", "runs"), self->sizes->owner->target->name,
                *sizes ? " at " : "", sizes);
    if (self->times.worst_block > 0)
        text_printf(out, "mean block %s, worst block %s\n",
                    show_seconds(ctx, self->times.mean_block),
                    show_seconds(ctx, self->times.worst_block));
    if (self->multiply_adds > 0)
        text_printf(out, "%s multiply-accumulates, %.1f GFLOP/s\n",
                    show_amount(ctx, self->multiply_adds),
                    gigaflops(self->multiply_adds, self->times.median));
}

static void print_json(const profile *self, text *out) {
    context *ctx = self->ctx;
    json_t *root = json_root(
        ctx, self->is_counted ? json_pack("{so so}", "instructions", json_count(self->times.median),
                                          "macs", json_count(self->multiply_adds))
                              : json_pack("{sf sf sI so}", "median_seconds", self->times.median,
                                          "fastest_seconds", self->times.fastest, "runs",
                                          (json_int_t)self->times.runs, "macs",
                                          json_count(self->multiply_adds)));
    if (self->times.worst_block > 0) {
        json_put(ctx, root, "mean_block_seconds", json_real(self->times.mean_block));
        json_put(ctx, root, "worst_block_seconds", json_real(self->times.worst_block));
    }
    json_t *steps = json_put(ctx, root, "steps", json_array());
    for (size_t i = 0; i < self->costs.count; i++) {
        step_timing time = self->times.steps[i];
        json_t *row =
            json_pack("{so so so}", self->is_counted ? "instructions" : "seconds",
                      self->is_counted ? json_count(time.seconds) : json_real(time.seconds),
                      "calls", json_count(time.calls), "macs", json_count(work_of(self, i)));
        add_json_of_step(ctx, json_push(ctx, steps, row), &self->costs.at[i]);
    }
    text_add(out, json_print(ctx, root));
}

/* In both orders, the caller's dimensions come first. */
static int64_t *default_dims(const sizing *sizes, const interface *model) {
    int64_t *dims = NEW_ARRAY(sizes->owner->ctx, int64_t, model->dim_count), *next = dims;
    EACH (size, sizes->owner->symbols)
        if ((*size)->kind == SYMBOL_INPUT)
            *next++ = (int64_t)size_at(sizes, (*size)->expr);
    return dims;
}

static bool is_live_data_size(const program *owner, const symbol *size) {
    return size->kind == SYMBOL_DATA && size->live_in == owner->liveness;
}

void report_data_sizes(program *owner) {
    EACH (size, owner->symbols)
        (*size)->is_result |= is_live_data_size(owner, *size) && !is_set_in_loop(*size);
}

/* `dims` is in the order of NAME_dims, where each capacity follows its size. */
static void take_data_sizes(sizing *sizes, const int64_t *dims) {
    program *owner = sizes->owner;
    EACH (each, owner->symbols) {
        const symbol *size = *each;
        bool is_result = size->is_result && is_live_data_size(owner, size);
        if (is_result && !is_set_in_loop(size))
            map_put_pointer(owner->ctx, &sizes->sizes, size, size_expr(owner, *dims));
        dims += size->capacity ? 2 : size->kind == SYMBOL_INPUT || is_result;
    }
}

const char *bench_program(const scratch *folder, program *owner, const plan *layout,
                          bench_options options) {
    context *ctx = folder->ctx;
    input_files given = read_inputs(ctx, options.inputs);
    built_model built = build_model(folder, owner->options->output_path);
    bound_inputs inputs = {0};
    if (options.inputs)
        inputs = first_run_of(&built, &given);
    sizing sizes = choose_sizes(owner, inputs.dims);
    if (!options.inputs)
        inputs = random_inputs(ctx, &built.model, default_dims(&sizes, &built.model));

    profile self = {.ctx = ctx, .sizes = &sizes, .is_counted = built.program.where};
    size_t step_count = 0;
    EACH (each, layout->steps)
        step_count += (*each)->kind == STEP_ASSIGN || (*each)->kind == STEP_CALL;
    self.times = ask_timings(&built, inputs, step_count, options.seconds);
    take_data_sizes(&sizes, self.times.dims);
    self.costs = find_costs(&sizes, layout);
    for (size_t i = 0; i < self.costs.count; i++) {
        self.step_seconds += self.times.steps[i].seconds;
        self.multiply_adds += work_of(&self, i);
    }
    text out = {.ctx = ctx};
    (options.json ? print_json : self.is_counted ? print_instructions : print_text)(&self, &out);
    return text_string(&out);
}
