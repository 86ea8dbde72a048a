/* Turns the command line into calls of onnxcc/onnxcc.h. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "commands.h"
#include "console.h"

typedef struct {
    char **rest; /* the arguments not yet read, ending with NULL */
    const command *action;
    request given;
} command_line;

static const char *name_of(const command_line *line) {
    return line->action == command_at(0) ? "MODEL" : line->action->name;
}

static onnxcc_status refuse_for_command(const command_line *line, const char *option) {
    return complain(ONNXCC_MISUSED, "%s is not an option of 'onnxcc %s'", option, name_of(line));
}

static onnxcc_status refuse_unknown(const command_line *line, const char *typed) {
    nearest match = {.typed = typed};
    for (size_t i = 0; onnxcc_option_at(i); i++)
        consider_name(&match, onnxcc_option_at(i)->name);
    for (size_t i = 0; command_at(i); i++) {
        const path_option *paths = command_at(i)->paths;
        for (size_t j = 0; j < MOST_PATHS && paths[j].name; j++) {
            if (!strcmp(typed, paths[j].name))
                return refuse_for_command(line, typed);
            consider_name(&match, paths[j].name);
        }
    }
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
    const char *path = line->given.paths[which] = value ? value : take_value(line);
    if (!path || !*path)
        return complain(ONNXCC_MISUSED, "%s needs a path", line->action->paths[which].name);
    return ONNXCC_DONE;
}

static onnxcc_status read_setting(command_line *line, const onnxcc_option *option,
                                  const char *value) {
    if (!(option->group & line->action->groups))
        return refuse_for_command(line, option->name);
    if (!value && option->value)
        value = take_value(line);
    return print_results(line->given.job, onnxcc_set(line->given.job, option->name, value));
}

static onnxcc_status read_option(command_line *line, char *name) {
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    if (!strcmp(name, "--output") && line->action == command_at(0))
        return read_path(line, 0, value);
    for (size_t i = 0; i < MOST_PATHS && line->action->paths[i].name; i++)
        if (!strcmp(name, line->action->paths[i].name))
            return read_path(line, i, value);
    for (size_t i = 0; onnxcc_option_at(i); i++)
        if (!strcmp(name, onnxcc_option_at(i)->name))
            return read_setting(line, onnxcc_option_at(i), value);
    return refuse_unknown(line, name);
}

static onnxcc_status refuse_second_model(const char *first, const char *second) {
    nearest match = {.typed = first};
    for (size_t i = 0; command_at(i); i++)
        consider_name(&match, command_at(i)->name);
    if (match.best)
        return complain(ONNXCC_MISUSED, "expected a command, but got '%s'; did you mean '%s'?",
                        first, match.best);
    return complain(ONNXCC_MISUSED, "expected a command or one model, but got '%s' and '%s'", first,
                    second);
}

static onnxcc_status read_operand(command_line *line, const char *operand) {
    const char **operands = line->given.operands;
    for (size_t i = 0; i < MOST_OPERANDS && line->action->operands[i]; i++) {
        if (!operands[i]) {
            operands[i] = operand;
            return ONNXCC_DONE;
        }
    }
    if (line->action == command_at(0))
        return refuse_second_model(operands[0], operand);
    return complain(ONNXCC_MISUSED, "'onnxcc %s' takes no %sfile, but got '%s'", name_of(line),
                    operands[0] ? "further " : "", operand);
}

static onnxcc_status read_arguments(command_line *line) {
    for (size_t i = 0; command_at(i) && *line->rest; i++) {
        if (!strcmp(*line->rest, command_at(i)->name)) {
            line->action = command_at(i);
            line->rest++;
            break;
        }
    }
    onnxcc_status status = ONNXCC_DONE;
    for (bool options_ended = false; *line->rest && !status;) {
        char *argument = *line->rest++;
        if (options_ended || *argument != '-')
            status = read_operand(line, argument);
        else if (!strcmp(argument, "--"))
            options_ended = true;
        else
            status = read_option(line, argument);
    }
    return status;
}

static onnxcc_status perform(const command_line *line) {
    const command *action = line->action;
    for (size_t i = 0; i < MOST_OPERANDS && action->operands[i]; i++)
        if (!line->given.operands[i])
            return complain(ONNXCC_MISUSED, "no %s is given",
                            strstr(action->operands[i], "MODEL") ? "model" : action->operands[i]);
    for (size_t i = 0; i < MOST_PATHS && action->paths[i].name; i++)
        if (!line->given.paths[i] && !action->paths[i].is_optional)
            return complain(ONNXCC_MISUSED, "'onnxcc %s' needs %s %s", name_of(line),
                            action->paths[i].name, action->paths[i].value);
    return print_results(line->given.job, action->perform(&line->given));
}

static bool has_argument(char **arguments, const char *wanted) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (!strcmp(*arguments, wanted))
            return true;
    return false;
}

static onnxcc_status obey(onnxcc_job *job, char **arguments) {
    if (has_argument(arguments, "--help") || has_argument(arguments, "-h")) {
        print_help();
        return ONNXCC_DONE;
    }
    if (has_argument(arguments, "--version")) {
        printf("onnxcc %s\n", onnxcc_version());
        return ONNXCC_DONE;
    }
    command_line line = {arguments, command_at(0), {.job = job}};
    onnxcc_status status = read_arguments(&line);
    return status ? status : perform(&line);
}

static onnxcc_status obey_either(onnxcc_job *job, int count, char **arguments) {
    bool is_link = !strcmp(basename(arguments[0]), "onnx2c");
    bool is_onnx2c = is_link || (count > 1 && !strcmp(arguments[1], "onnx2c"));
    onnxcc_status status = is_onnx2c ? act_as_onnx2c(job, count - !is_link, arguments + !is_link)
                                     : obey(job, arguments + 1);
    if (status == ONNXCC_MISUSED)
        (void)fputs(is_onnx2c ? "hint: --help lists the options\n"
                              : "hint: 'onnxcc --help' lists the commands and options\n",
                    stderr);
    return status;
}

int main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    onnxcc_job *job = onnxcc_new();
    if (!job)
        return complain(ONNXCC_REFUSED, "out of memory");
    progress_line progress;
    show_progress(job, &progress);
    onnxcc_status status = argc > 0 ? obey_either(job, argc, argv) : ONNXCC_MISUSED;
    onnxcc_free(job);
    if (fflush(stdout) || ferror(stdout))
        return complain(ONNXCC_REFUSED, "cannot write to standard output: %s", strerror(errno));
    return status;
}
