#include "console.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"

static const char examples[] =
    "\nExamples:\n"
    "  onnxcc mnist.onnx -o out/mnist.c\n"
    "  onnxcc bert.onnx -o out/bert.c --dim batch=1 --dim sequence=1..512 --target native\n"
    "  onnxcc vad.onnx -o out/vad.c --input-shape input=1x576 --const sr=16000\n"
    "  onnxcc run out/mnist.c --inputs test_data_set_0 --outputs results\n"
    "  onnxcc verify mnist.onnx --data test_data_set_0\n"
    "  onnxcc inspect mnist.onnx --html mnist.html\n"
    "  onnxcc ops --opset 17\n"
    "\n"
    "The exit status is 0 on success, 1 if a model, plugin or data file is refused, and 2 on a\n"
    "usage error. ONNXCC_PLUGIN_PATH lists more plugin folders, with colons between them.\n";

static void print_options(const char *heading, onnxcc_option_group group) {
    printf("\n%s:\n", heading);
    const onnxcc_option *option;
    for (size_t i = 0; (option = onnxcc_option_at(i)); i++)
        if (option->group == group)
            printf("  %s %-*s %s\n", option->name, 25 - (int)strlen(option->name),
                   option->value ? option->value : "", option->about);
}

void print_help(void) {
    puts("onnxcc compiles an ONNX model to C that needs no runtime and no heap.\n\nUsage:");
    for (size_t i = 0; command_at(i); i++)
        printf("  %s\n      %s\n", usage_of(command_at(i)).words, command_at(i)->about);
    puts("  onnxcc --help | --version");
    for (size_t i = 0; section_at(i); i++)
        print_options(section_at(i)->heading, section_at(i)->group);
    printf("%s", examples);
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
