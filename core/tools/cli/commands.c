#include "commands.h"

#include <stdio.h>
#include <string.h>

#include "base/list.h"

static onnxcc_status compile(const request *given) {
    return onnxcc_compile(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status run(const request *given) {
    return onnxcc_run(given->job, given->operands[0], given->paths[0], given->paths[1]);
}

static onnxcc_status verify(const request *given) {
    return onnxcc_verify(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status inspect(const request *given) {
    return onnxcc_inspect(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status bench(const request *given) {
    return onnxcc_bench(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status ops(const request *given) {
    return onnxcc_list_operators(given->job);
}

static onnxcc_status new_plugin(const request *given) {
    return onnxcc_new_plugin(given->job, given->operands[0], given->operands[1], given->paths[0]);
}

enum { COMPILES = ONNXCC_FOR_MODELS | ONNXCC_FOR_PLUGINS };

// clang-format off
static const command commands[] = {
    {"compile", {"MODEL"}, {{"-o", "DIR/NAME.c", false}},
     COMPILES | ONNXCC_FOR_FILES | ONNXCC_FOR_COMPARING,
     "Write NAME.c and NAME.h, and NAME.bin for large weights.", compile},
    {"run", {"MODEL|NAME.c"}, {{"--inputs", "DIR", true}, {"--outputs", "DIR", false}}, COMPILES,
     "Build with $CC and $CFLAGS, read input_N.pb or input_N.npy, and write output_N.pb.", run},
    {"verify", {"MODEL|NAME.c"}, {{"--data", "DIR", false}}, COMPILES | ONNXCC_FOR_COMPARING,
     "Run on input_N, and give each output's worst error against output_N.", verify},
    {"inspect", {"MODEL"}, {{"--html", "FILE", true}}, COMPILES | ONNXCC_FOR_REPORTS,
     "Show the interface, the operators, and each step's flash, RAM and arithmetic.", inspect},
    {"bench", {"MODEL"}, {{"--inputs", "DIR", true}},
     COMPILES | ONNXCC_FOR_REPORTS | ONNXCC_FOR_TIMING,
     "Measure the latency, and the time and GFLOP/s of each fused step.", bench},
    {"ops", {NULL}, {{0}}, ONNXCC_FOR_PLUGINS | ONNXCC_FOR_REPORTS | ONNXCC_FOR_LISTING,
     "List the operators by opset, with the plugin behind each.", ops},
    {"new-plugin", {"DOMAIN::OP", "DIR"}, {{"--from", "MODEL", true}}, ONNXCC_FOR_PLUGINS,
     "Write a plugin to start from, with its build file and a test.", new_plugin},
    {"onnx2c", {"ARGUMENTS"}, {{0}}, 0,
     "Take the arguments of onnx2c, and print one C file with its interface.", NULL},
    {"completion", {"bash|zsh"}, {{0}}, 0, "Print a shell's completion script.", print_completion},
    {"manual", {NULL}, {{0}}, 0, "Print the man page.", print_manual},
};
// clang-format on

const command *command_at(size_t position) {
    return position < COUNT_OF(commands) ? &commands[position] : NULL;
}

static void add_words(usage *line, const char *before, const char *words, const char *after) {
    size_t length = strlen(line->words);
    (void)snprintf(line->words + length, sizeof line->words - length, "%s%s%s", before, words,
                   after);
}

usage usage_of(const command *each) {
    usage line = {"onnxcc"};
    if (each != commands)
        add_words(&line, " ", each->name, "");
    for (int i = 0; i < MOST_OPERANDS && each->operands[i]; i++)
        add_words(&line, " ", each->operands[i], "");
    for (const path_option *path = each->paths; path < each->paths + MOST_PATHS && path->name;
         path++) {
        add_words(&line, path->is_optional ? " [" : " ", path->name, " ");
        add_words(&line, "", path->value, path->is_optional ? "]" : "");
    }
    add_words(&line, "", each->groups ? " [options]" : "", "");
    return line;
}

const option_section *section_at(size_t position) {
    static const option_section sections[] = {
        {ONNXCC_FOR_MODELS, "Options for a model"},
        {ONNXCC_FOR_FILES, "Options for compiling to files"},
        {ONNXCC_FOR_COMPARING, "Options for 'verify' and --self-test"},
        {ONNXCC_FOR_PLUGINS, "Options for plugins"},
        {ONNXCC_FOR_REPORTS, "Options for reports"},
        {ONNXCC_FOR_TIMING, "Options for 'bench'"},
        {ONNXCC_FOR_LISTING, "Options for 'ops'"},
    };
    return position < COUNT_OF(sections) ? &sections[position] : NULL;
}
