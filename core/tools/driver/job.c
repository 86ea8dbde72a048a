/* The library's entry points. Each action has a context of its own, which ends with it. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/mapping.h"
#include "base/quote.h"
#include "emit/emit.h"
#include "front/survey/needs.h"
#include "tools/bench/bench.h"
#include "tools/driver/compile.h"
#include "tools/driver/settings.h"
#include "tools/inspect/inspect.h"
#include "tools/run/library.h"
#include "tools/run/run.h"
#include "tools/scaffold/scaffold.h"
#include "tools/verify/verify.h"

struct onnxcc_job {
    settings chosen;
    locale_t c_locale; /* so that the host's decimal comma cannot reach generated code */
    const char *report;
    path_list external_data;
    onnxcc_progress *listener;
    void *listener_argument;
};

typedef struct call {
    onnxcc_job *job;
    void (*action)(struct call *);
    const char *arguments[3];
    context *work;
    onnxcc_status failure; /* what it means if the action fails now */
    const char *report;
    path_list external_data;
    text dump; /* comes before the report, and is kept even if the action fails */
} call;

const char *onnxcc_version(void) {
    return ONNXCC_VERSION;
}

onnxcc_job *onnxcc_new(void) {
    onnxcc_job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->chosen = (settings){
        .ctx = context_new(), .compile = {.threads = 1, .allowed = {-1, -1}}, .seconds = 1};
    job->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (job->chosen.ctx && job->c_locale)
        return job;
    onnxcc_free(job);
    return NULL;
}

void onnxcc_free(onnxcc_job *job) {
    if (!job)
        return;
    if (job->c_locale)
        freelocale(job->c_locale);
    context_free(job->chosen.ctx);
    free(job);
}

void onnxcc_on_progress(onnxcc_job *job, onnxcc_progress *listener, void *argument) {
    job->listener = listener;
    job->listener_argument = argument;
}

static void start_action(void *argument) {
    call *current = argument;
    current->action(current);
}

/* Whatever an action made of a file that changed under it, that change is what went wrong. */
static void check_files(void *argument) {
    call *current = argument;
    const char *result = current->report;
    current->report = NULL;
    require_unchanged_files(current->work);
    current->report = result;
}

static void keep_results(void *argument) {
    const call *current = argument;
    context *ctx = current->job->chosen.ctx;
    if (!current->work)
        fail(ctx, "out of memory");
    for (size_t i = 0; i < diagnostic_count(current->work); i++) {
        diagnostic each = diagnostic_at(current->work, i);
        (each.is_error ? report : warn)(ctx, "%s", each.message);
    }
    EACH (path, current->external_data)
        PUSH(ctx, current->job->external_data, format(ctx, "%s", *path));
    const char *dump = current->dump.length ? text_string(&current->dump) : "";
    if (*dump)
        current->job->report = format(ctx, "%s", dump);
    if (current->report && *current->report) {
        bool ends_line = current->report[strlen(current->report) - 1] == '\n';
        current->job->report = format(ctx, "%s%s%s", dump, current->report, ends_line ? "" : "\n");
    }
}

static void forget_results(onnxcc_job *job) {
    keep_diagnostics(job->chosen.ctx, 0);
    job->report = NULL;
    job->external_data.count = 0;
}

static onnxcc_status perform(call current) {
    forget_results(current.job);
    locale_t host_locale = uselocale(current.job->c_locale);
    current.work = context_new();
    current.failure = ONNXCC_REFUSED;
    bool succeeded = false;
    if (current.work) {
        listen_for_progress(current.work, current.job->listener, current.job->listener_argument);
        succeeded = attempt(current.work, start_action, &current);
        succeeded &= attempt(current.work, check_files, &current);
        note_progress(current.work, NULL, 1);
    }
    succeeded &= attempt(current.job->chosen.ctx, keep_results, &current);
    context_free(current.work);
    uselocale(host_locale);
    return succeeded ? ONNXCC_DONE : current.failure;
}

static OCC_NORETURN void misuse(call *current, const char *message) {
    current->failure = ONNXCC_MISUSED;
    fail(current->work, "%s", message);
}

static void set_option(call *current) {
    apply_option(&current->job->chosen, current->arguments[0], current->arguments[1]);
}

onnxcc_status onnxcc_set(onnxcc_job *job, const char *option, const char *value) {
    forget_results(job);
    call current = {job, set_option, .arguments = {option, value}};
    locale_t host_locale = uselocale(job->c_locale);
    bool succeeded = attempt(job->chosen.ctx, start_action, &current);
    uselocale(host_locale);
    return succeeded ? ONNXCC_DONE : ONNXCC_MISUSED;
}

static registry *load_chosen_plugins(const call *current) {
    const settings *chosen = &current->job->chosen;
    registry *plugins = load_plugins(current->work, chosen->plugin_folders.at,
                                     chosen->plugin_folders.count, chosen->skip_installed_plugins);
    set_plugin_options(plugins, &chosen->compile.plugin_options);
    return plugins;
}

static bool has_extension(const char *path, const char *wanted) {
    const char *name = basename(path), *extension = strrchr(name, '.');
    return extension && extension > name && !strcmp(extension, wanted);
}

static bool names_c_file(const char *path) {
    return has_extension(path, ".c");
}

/* Without those that only concern the files that a user keeps. */
static compile_options *passing_options(const call *current, const char *source) {
    compile_options *options = NEW(current->work, compile_options);
    *options = current->job->chosen.compile;
    options->model_path = current->arguments[0];
    options->output_path = source;
    options->depfile = options->self_test = options->dump_after = NULL;
    return options;
}

static const char *compile_with(call *current, const compile_options *options) {
    planned_model model = plan_model(load_chosen_plugins(current), options);
    current->external_data = external_locations(model.owner->file);
    return emit_program(&model);
}

static void compile_library(call *current, compile_options *options) {
    library_draft draft = draft_library(make_scratch(current->work), options);
    const char *summary = compile_with(current, options);
    finish_library(&draft, current->job->chosen.compiler);
    current->report = summary;
}

/* Those tools build all in src/ as it is, and look for no file of weights. */
static void compile_for_arduino(call *current, compile_options *options) {
    context *ctx = current->work;
    char *folder = format(ctx, "%s", options->output_path);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';)
        folder[--length] = '\0';
    if (!options->name && (!*basename(folder) || *basename(folder) == '.' || names_c_file(folder)))
        misuse(current,
               "with --arduino, -o names the library's folder, as in -o libraries/Keywords");
    if (options->weights == WEIGHTS_EMBED || options->weights == WEIGHTS_EXTERNAL)
        misuse(current, "--arduino needs the weights in the C source\nhint: leave out --weights");
    options->weights = options->weights == WEIGHTS_AUTO ? WEIGHTS_SOURCE : options->weights;
    options->target = options->target ? options->target : "generic";
    options->name = options->name ? options->name : clean_identifier(ctx, basename(folder), true);
    options->arduino_folder = folder;
    options->output_path = format(ctx, "%s/src/%s.c", folder, options->name);
    current->report = compile_with(current, options);
}

static void compile(call *current) {
    compile_options options = current->job->chosen.compile;
    options.model_path = current->arguments[0];
    options.output_path = current->arguments[1];
    current->dump.ctx = current->work;
    options.dump = &current->dump;
    if (current->job->chosen.arduino)
        compile_for_arduino(current, &options);
    else if (has_extension(options.output_path, ".so"))
        compile_library(current, &options);
    else if (names_c_file(options.output_path))
        current->report = compile_with(current, &options);
    else
        misuse(current,
               format(current->work, "the output must be named NAME.c or NAME.so, not '%s'",
                      printable(current->work, options.output_path)));
}

onnxcc_status onnxcc_compile(onnxcc_job *job, const char *model, const char *output) {
    return perform((call){job, compile, .arguments = {model, output}});
}

static void compile_as_onnx2c(call *current) {
    compile_options *options = passing_options(current, "entry.c");
    options->entry = &current->job->chosen.entry;
    planned_model model = plan_model(load_chosen_plugins(current), options);
    current->report = emit_entry(&model);
}

onnxcc_status onnxcc_compile_as_onnx2c(onnxcc_job *job, const char *model) {
    return perform((call){job, compile_as_onnx2c, .arguments = {model}});
}

static void inspect(call *current) {
    const char *page = current->arguments[1];
    planned_model model = plan_model(load_chosen_plugins(current), passing_options(current, NULL));
    inspection facts = inspect_program(model.owner, &model.layout);
    if (page)
        write_inspection_page(&facts, page);
    current->report = current->job->chosen.json ? inspection_as_json(&facts)
                      : page ? format(current->work, "wrote %s", printable(current->work, page))
                             : inspection_as_text(&facts);
}

onnxcc_status onnxcc_inspect(onnxcc_job *job, const char *model, const char *page) {
    return perform((call){job, inspect, .arguments = {model, page}});
}

static void list(call *current) {
    const settings *chosen = &current->job->chosen;
    current->report = list_provided(load_chosen_plugins(current), chosen->listing, chosen->json);
}

onnxcc_status onnxcc_list_operators(onnxcc_job *job) {
    return perform((call){job, .action = list});
}

static void describe(call *current) {
    const settings *chosen = &current->job->chosen;
    current->report = describe_operator(load_chosen_plugins(current), current->arguments[0],
                                        chosen->listing, chosen->json);
}

onnxcc_status onnxcc_describe_operator(onnxcc_job *job, const char *op) {
    return perform((call){job, describe, .arguments = {op}});
}

static void list_model_needs(call *current) {
    const settings *chosen = &current->job->chosen;
    list_needs(load_chosen_plugins(current), current->arguments[0], chosen->listing, chosen->json,
               &current->report);
}

onnxcc_status onnxcc_list_needs(onnxcc_job *job, const char *model) {
    return perform((call){job, list_model_needs, .arguments = {model}});
}

/* Compiles the first argument into the folder, unless it is C already. */
static const char *source_to_run(call *current, const scratch *folder) {
    context *ctx = current->work;
    const char *source = current->arguments[0], *option = current->job->chosen.model_option;
    if (names_c_file(source) && option)
        misuse(current, format(ctx, "%s needs a model, but %s is already compiled", option,
                               printable(ctx, source)));
    if (!names_c_file(source)) {
        source = scratch_path(folder, "model.c");
        compile_options *options = passing_options(current, source);
        options->ignores_growth = true;
        compile_with(current, options);
    }
    return source;
}

static void run(call *current) {
    const scratch *folder = make_scratch(current->work);
    current->report = run_source(folder, source_to_run(current, folder), current->arguments[1],
                                 current->arguments[2]);
}

onnxcc_status onnxcc_run(onnxcc_job *job, const char *model_or_source, const char *inputs,
                         const char *outputs) {
    return perform((call){job, run, .arguments = {model_or_source, inputs, outputs}});
}

static void verify(call *current) {
    const scratch *folder = make_scratch(current->work);
    verify_source(folder, source_to_run(current, folder), current->arguments[1],
                  &current->job->chosen.compile, &current->report);
}

onnxcc_status onnxcc_verify(onnxcc_job *job, const char *model_or_source, const char *data) {
    return perform((call){job, verify, .arguments = {model_or_source, data}});
}

static void bench(call *current) {
    const settings *chosen = &current->job->chosen;
    const scratch *folder = make_scratch(current->work);
    compile_options *options = passing_options(current, scratch_path(folder, "model.c"));
    options->is_timed = true;
    options->ignores_growth = current->arguments[1] != NULL;
    planned_model model = plan_model(load_chosen_plugins(current), options);
    report_data_sizes(model.owner);
    emit_program(&model);
    current->report =
        bench_program(folder, model.owner, &model.layout,
                      (bench_options){current->arguments[1], chosen->seconds, chosen->json});
}

onnxcc_status onnxcc_bench(onnxcc_job *job, const char *model, const char *inputs) {
    return perform((call){job, bench, .arguments = {model, inputs}});
}

static void new_plugin(call *current) {
    context *ctx = current->work;
    operator_name op = split_operator_name(ctx, current->arguments[0]);
    if (!*op.name || !*current->arguments[1])
        misuse(current, "a new plugin needs an operator, such as com.acme::Smooth, and a folder");
    operator_sketch sketch =
        sketch_operator(load_chosen_plugins(current), op, current->arguments[2]);
    current->report = write_scaffold(ctx, &sketch, current->arguments[1]);
}

onnxcc_status onnxcc_new_plugin(onnxcc_job *job, const char *op, const char *folder,
                                const char *model) {
    return perform((call){job, new_plugin, .arguments = {op, folder, model}});
}

const char *onnxcc_report(const onnxcc_job *job) {
    return job->report ? job->report : "";
}

size_t onnxcc_message_count(const onnxcc_job *job) {
    return diagnostic_count(job->chosen.ctx);
}

onnxcc_message onnxcc_message_at(const onnxcc_job *job, size_t position) {
    diagnostic each = diagnostic_at(job->chosen.ctx, position);
    return (onnxcc_message){each.is_error, each.message};
}

const char *onnxcc_external_data_at(const onnxcc_job *job, size_t position) {
    return position < job->external_data.count ? job->external_data.at[position] : NULL;
}
