/* Turns the command line into calls of onnxcc/onnxcc.h. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "commands.h"
#include "console.h"

/* What getopt_long gives for an operand, for any of the library's options, and for a command's
 * paths. */
enum { OPERAND = 1, SETTING = 256, FIRST_PATH };

typedef struct {
    const command *action;
    request given;
} command_line;

static const char *name_of(const command_line *line) {
    return line->action == command_at(0) ? "MODEL" : line->action->name;
}

/* The long form of one of the command's paths. */
static const char *path_spelling(const command_line *line, int which) {
    const char *name = line->action->paths[which].name;
    return strcmp(name, "-o") ? name : "--output";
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

static onnxcc_status read_path(command_line *line, int which, const char *path) {
    line->given.paths[which] = path;
    if (!path || !*path)
        return complain(ONNXCC_MISUSED, "%s needs a path", line->action->paths[which].name);
    return ONNXCC_DONE;
}

static onnxcc_status read_setting(command_line *line, const char *name, const char *value) {
    const onnxcc_option *option;
    for (size_t i = 0; (option = onnxcc_option_at(i)); i++) {
        if (strcmp(name, option->name) != 0)
            continue;
        if (!(option->group & line->action->groups))
            return refuse_for_command(line, name);
        return print_results(line->given.job, onnxcc_set(line->given.job, name, value));
    }
    return refuse_unknown(line, name);
}

/* `code` is from getopt_long, for the argument `typed`. A value that is missing or unwanted is
 * passed on as it is, for the message. Abbreviations are refused, since a new option could change
 * them. */
static onnxcc_status read_option(command_line *line, int code, char *typed) {
    bool is_faulty = code == '?' || code == ':';
    const char *value = is_faulty || code == 'O' ? NULL : optarg;
    code = is_faulty ? optopt : code;
    if (code == 'o' && line->action == command_at(0))
        return read_path(line, 0, typed[2] == '=' ? typed + 3 : value);
    char *equals = strchr(typed, '=');
    if (equals) {
        *equals = '\0';
        value = equals + 1;
    }
    int which = code - FIRST_PATH;
    if (which >= 0 && which < MOST_PATHS && !strcmp(typed, path_spelling(line, which)))
        return read_path(line, which, value);
    return read_setting(line, typed, value);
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

static void list_options(const command_line *line, struct option all[MOST_OPTIONS]) {
    int count = 0;
    for (; count < MOST_PATHS && line->action->paths[count].name; count++)
        all[count] = (struct option){path_spelling(line, count) + 2, required_argument, NULL,
                                     FIRST_PATH + count};
    const onnxcc_option *own;
    for (size_t i = 0; (own = onnxcc_option_at(i)) && count + 1 < MOST_OPTIONS; i++)
        if (own->name[1] == '-')
            all[count++] = (struct option){own->name + 2, own->value != NULL, NULL, SETTING};
}

/* `arguments` starts with a name, as main's does. */
static onnxcc_status read_arguments(command_line *line, int count, char **arguments) {
    if (command_named(arguments[1])) {
        line->action = command_named(arguments[1]);
        count--, arguments++;
    }
    struct option options[MOST_OPTIONS] = {0};
    list_options(line, options);
    onnxcc_status status = ONNXCC_DONE;
    while (!status) {
        char *typed = arguments[optind];
        int code = getopt_long(count, arguments, "-:o:O::", options, NULL);
        if (code == -1)
            break;
        status = code == OPERAND ? read_operand(line, optarg) : read_option(line, code, typed);
    }
    while (!status && optind < count) /* those after "--" */
        status = read_operand(line, arguments[optind++]);
    return status;
}

static onnxcc_status perform(const command_line *line) {
    const command *action = line->action;
    for (size_t i = 0; i < MOST_OPERANDS && action->operands[i]; i++)
        if (!line->given.operands[i] && *action->operands[i] != '[')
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

static onnxcc_status obey(onnxcc_job *job, int count, char **arguments) {
    bool is_help = count > 1 && !strcmp(arguments[1], "help");
    if (is_help || has_argument(arguments + 1, "--help") || has_argument(arguments + 1, "-h")) {
        const command *subject = command_named(arguments[1 + is_help]);
        if (subject)
            print_help_for(subject);
        else
            print_help();
        return ONNXCC_DONE;
    }
    if (has_argument(arguments + 1, "--version")) {
        printf("onnxcc %s\n", onnxcc_version());
        return ONNXCC_DONE;
    }
    command_line line = {command_at(0), {.job = job}};
    onnxcc_status status = read_arguments(&line, count, arguments);
    return status ? status : perform(&line);
}

static onnxcc_status obey_either(onnxcc_job *job, int count, char **arguments) {
    bool is_link = !strcmp(basename(arguments[0]), "onnx2c");
    bool is_onnx2c = is_link || (count > 1 && !strcmp(arguments[1], "onnx2c"));
    onnxcc_status status = is_onnx2c ? act_as_onnx2c(job, count - !is_link, arguments + !is_link)
                                     : obey(job, count, arguments);
    if (status == ONNXCC_MISUSED && !is_onnx2c && command_named(arguments[1]))
        (void)fprintf(stderr, "hint: 'onnxcc %s --help' lists its options\n", arguments[1]);
    else if (status == ONNXCC_MISUSED)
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
