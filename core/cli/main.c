/* Turns the command line into calls of onnxcc/onnxcc.h. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "console.h"

typedef enum { COMPILE, RUN, OPS, COMMAND_COUNT } command;
static const char *const command_names[COMMAND_COUNT] = {"compile", "run", "ops"};

/* The options that are arguments of an action. The library reads all others. */
enum { OUTPUT, INPUTS, OUTPUTS, PATH_COUNT };
static const struct {
    const char *name;
    command user;
} path_options[PATH_COUNT] = {{"-o", COMPILE}, {"--inputs", RUN}, {"--outputs", RUN}};

typedef struct {
    onnxcc_job *job;
    char **rest; /* the arguments not yet read, ending with NULL */
    command action;
    const char *model, *paths[PATH_COUNT];
} command_line;

static onnxcc_status refuse_for_command(const command_line *line, const char *option) {
    return complain(ONNXCC_MISUSED, "%s is not an option of 'onnxcc %s'", option,
                    line->action == COMPILE ? "MODEL" : command_names[line->action]);
}

static onnxcc_status refuse_unknown(const char *typed) {
    nearest match = {.typed = typed};
    for (size_t i = 0; onnxcc_option_at(i); i++)
        consider_name(&match, onnxcc_option_at(i)->name);
    for (size_t i = 0; i < PATH_COUNT; i++)
        consider_name(&match, path_options[i].name);
    consider_name(&match, "--help");
    consider_name(&match, "--version");
    if (match.best)
        return complain(ONNXCC_MISUSED, "unknown option '%s'; did you mean '%s'?", typed,
                        match.best);
    return complain(ONNXCC_MISUSED, "unknown option '%s'", typed);
}

static const char *take_value(command_line *line) {
    return *line->rest ? *line->rest++ : NULL;
}

static onnxcc_status read_path(command_line *line, size_t which, const char *value) {
    if (path_options[which].user != line->action)
        return refuse_for_command(line, path_options[which].name);
    line->paths[which] = value ? value : take_value(line);
    if (!line->paths[which] || !*line->paths[which])
        return complain(ONNXCC_MISUSED, "%s needs a path", path_options[which].name);
    return ONNXCC_DONE;
}

static onnxcc_status read_setting(command_line *line, const onnxcc_option *option,
                                  const char *value) {
    if (option->group == (line->action == OPS ? ONNXCC_FOR_MODELS : ONNXCC_FOR_LISTING))
        return refuse_for_command(line, option->name);
    if (!value && option->value)
        value = take_value(line);
    return print_results(line->job, onnxcc_set(line->job, option->name, value));
}

static onnxcc_status read_option(command_line *line, char *name) {
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    if (!strcmp(name, "--output") && line->action == COMPILE)
        return read_path(line, OUTPUT, value);
    for (size_t i = 0; i < PATH_COUNT; i++)
        if (!strcmp(name, path_options[i].name))
            return read_path(line, i, value);
    for (size_t i = 0; onnxcc_option_at(i); i++)
        if (!strcmp(name, onnxcc_option_at(i)->name))
            return read_setting(line, onnxcc_option_at(i), value);
    return refuse_unknown(name);
}

static onnxcc_status read_model_path(command_line *line, const char *path) {
    if (line->action == OPS)
        return complain(ONNXCC_MISUSED, "'onnxcc ops' takes no file, but got '%s'", path);
    if (line->model)
        return complain(ONNXCC_MISUSED,
                        "expected a command (run, ops) or one model, but got '%s' and '%s'",
                        line->model, path);
    line->model = path;
    return ONNXCC_DONE;
}

static onnxcc_status read_arguments(command_line *line) {
    for (command each = COMPILE; each < COMMAND_COUNT && *line->rest; each++) {
        if (!strcmp(*line->rest, command_names[each])) {
            line->action = each;
            line->rest++;
            break;
        }
    }
    onnxcc_status status = ONNXCC_DONE;
    for (bool options_ended = false; *line->rest && !status;) {
        char *argument = *line->rest++;
        if (options_ended || *argument != '-')
            status = read_model_path(line, argument);
        else if (!strcmp(argument, "--"))
            options_ended = true;
        else
            status = read_option(line, argument);
    }
    return status;
}

static onnxcc_status perform(const command_line *line) {
    onnxcc_job *job = line->job;
    const char *const *paths = line->paths;
    if (line->action == OPS)
        return print_results(job, onnxcc_list_operators(job));
    if (!line->model)
        return complain(ONNXCC_MISUSED, "no model is given");
    if (line->action == RUN && !paths[OUTPUTS])
        return complain(ONNXCC_MISUSED, "'onnxcc run' needs --outputs DIR");
    if (line->action == RUN)
        return print_results(job, onnxcc_run(job, line->model, paths[INPUTS], paths[OUTPUTS]));
    if (!paths[OUTPUT])
        return complain(ONNXCC_MISUSED, "compiling '%s' needs -o DIR/NAME.c", line->model);
    return print_results(job, onnxcc_compile(job, line->model, paths[OUTPUT]));
}

static bool has_argument(char **arguments, const char *wanted) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (!strcmp(*arguments, wanted))
            return true;
    return false;
}

static onnxcc_status obey(char **arguments) {
    if (has_argument(arguments, "--help") || has_argument(arguments, "-h")) {
        print_help();
        return ONNXCC_DONE;
    }
    if (has_argument(arguments, "--version")) {
        printf("onnxcc %s\n", onnxcc_version());
        return ONNXCC_DONE;
    }
    command_line line = {.job = onnxcc_new(), .rest = arguments};
    if (!line.job)
        return complain(ONNXCC_REFUSED, "out of memory");
    onnxcc_status status = read_arguments(&line);
    if (!status)
        status = perform(&line);
    onnxcc_free(line.job);
    return status;
}

int main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    onnxcc_status status = obey(argv + (argc > 0));
    if (status == ONNXCC_MISUSED)
        (void)fputs("hint: 'onnxcc --help' lists the commands and options\n", stderr);
    if (fflush(stdout) || ferror(stdout))
        return complain(ONNXCC_REFUSED, "cannot write to standard output: %s", strerror(errno));
    return status;
}
