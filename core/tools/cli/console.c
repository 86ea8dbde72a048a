#include "console.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char ending[] =
    "\n'onnxcc COMMAND --help' has only that command's options, and more examples.\n"
    "The exit status is 0 on success, 1 if a model, plugin or data file is refused, and 2 on a\n"
    "usage error. ONNXCC_PLUGIN_PATH lists more plugin folders, with colons between them.\n";

static void print_options(const char *heading, onnxcc_option_group group) {
    printf("\n%s:\n", heading);
    const onnxcc_option *option;
    for (size_t i = 0; (option = onnxcc_option_at(i)); i++)
        if (option->group == group)
            printf("  %s %-*s %s\n", option->name, 26 - (int)strlen(option->name),
                   option->value ? option->value : "", option->about);
}

void print_help(void) {
    puts("onnxcc compiles an ONNX model to C that needs no runtime and no heap.\n\nUsage:");
    for (size_t i = 0; command_at(i); i++)
        printf("  %s\n      %s\n", usage_of(command_at(i)).words, command_at(i)->about);
    puts("  onnxcc --help | --version");
    for (size_t i = 0; section_at(i); i++)
        print_options(section_at(i)->heading, section_at(i)->group);
    puts("\nExamples:");
    for (size_t i = 0; command_at(i); i++)
        if (command_at(i)->groups)
            printf("  onnxcc %s\n", command_at(i)->examples[0]);
    printf("%s", ending);
}

void print_help_for(const command *one) {
    printf("Usage: %s\n\n%s\n", usage_of(one).words, one->about);
    for (size_t i = 0; section_at(i); i++)
        if (section_at(i)->group & one->groups)
            print_options(section_at(i)->heading, section_at(i)->group);
    puts("\nExamples:");
    for (size_t i = 0; i < MOST_EXAMPLES && one->examples[i]; i++)
        printf("  onnxcc %s\n", one->examples[i]);
}

bool has_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
}

static bool wants_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    return has_terminal() && !(no_colour && *no_colour);
}

static void print_label(bool is_error) {
    const char *label = is_error ? "error" : "warning";
    if (wants_colour())
        (void)fprintf(stderr, "onnxcc: \033[1;%dm%s:\033[0m ", is_error ? 31 : 35, label);
    else
        (void)fprintf(stderr, "onnxcc: %s: ", label);
}

onnxcc_status print_results(const onnxcc_job *job, onnxcc_status status) {
    printf("%s", onnxcc_report(job));
    (void)fflush(stdout); /* so that the messages come last; main sees any error */
    for (size_t i = 0; i < onnxcc_message_count(job); i++) {
        onnxcc_message message = onnxcc_message_at(job, i);
        print_label(message.is_error);
        (void)fprintf(stderr, "%s\n", message.text);
    }
    return status;
}

onnxcc_status complain(onnxcc_status status, const char *pattern, ...) {
    print_label(true);
    va_list arguments;
    va_start(arguments, pattern);
    (void)vfprintf(stderr, pattern, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    return status;
}
