#include "commands.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

/* An operator's name has no slash, and a dot only in its domain. */
static bool names_file(const char *word) {
    return !access(word, F_OK) || strchr(word, '/') || (strchr(word, '.') && !strstr(word, "::"));
}

static onnxcc_status ops(const request *given) {
    const char *subject = given->operands[0];
    if (!subject)
        return onnxcc_list_operators(given->job);
    return (names_file(subject) ? onnxcc_list_needs : onnxcc_describe_operator)(given->job,
                                                                                subject);
}

static onnxcc_status new_plugin(const request *given) {
    return onnxcc_new_plugin(given->job, given->operands[0], given->operands[1], given->paths[0]);
}

enum { COMPILES = ONNXCC_FOR_MODELS | ONNXCC_FOR_PLUGINS };

// clang-format off
static const command commands[] = {
    {"compile", {"MODEL"}, {{"-o", "NAME.c|NAME.so", false}},
     COMPILES | ONNXCC_FOR_FILES | ONNXCC_FOR_COMPARING,
     "Write NAME.c or a shared library, with NAME.h, and NAME.bin for large weights.", compile,
     {"mnist.onnx -o out/mnist.c",
      "bert.onnx -o out/bert.so --dim batch=1 --dim sequence=1..512 --target native",
      "vad.onnx -o out/vad.c --input-shape input=1x576 --const sr=16000"}},
    {"run", {"MODEL|NAME.c"}, {{"--inputs", "DIR", true}, {"--outputs", "DIR", false}}, COMPILES,
     "Build with $CC and $CFLAGS, read input_N.pb or input_N.npy, and write output_N likewise.", run,
     {"run out/mnist.c --inputs test_data_set_0 --outputs results",
      "run bert.onnx --inputs arrays --outputs results --target native"}},
    {"verify", {"MODEL|NAME.c"}, {{"--data", "DIR", false}}, COMPILES | ONNXCC_FOR_COMPARING,
     "Run on input_N, and give each output's worst error against output_N.", verify,
     {"verify mnist.onnx --data test_data_set_0",
      "verify mnist.onnx --data with_inner_tensors --keep conv2 --rtol 0.01"}},
    {"inspect", {"MODEL"}, {{"--html", "FILE", true}}, COMPILES | ONNXCC_FOR_REPORTS,
     "Show the interface, the operators, and each step's flash, RAM and arithmetic.", inspect,
     {"inspect mnist.onnx --html mnist.html", "inspect kws.onnx --target cortex-m4 --json"}},
    {"bench", {"MODEL"}, {{"--inputs", "DIR", true}},
     COMPILES | ONNXCC_FOR_REPORTS | ONNXCC_FOR_TIMING,
     "Measure the latency, and the time and GFLOP/s of each fused step.", bench,
     {"bench bert.onnx --target native --dim batch=1 --dim sequence=128"}},
    {"ops", {"[OPERATOR|MODEL]"}, {{0}}, ONNXCC_FOR_PLUGINS | ONNXCC_FOR_REPORTS | ONNXCC_FOR_LISTING,
     "List what the plugins provide, one operator's signatures, or what a model needs.", ops,
     {"ops mnist.onnx", "ops Conv", "ops --kind targets"}},
    {"new-plugin", {"DOMAIN::OP", "DIR"}, {{"--from", "MODEL", true}}, ONNXCC_FOR_PLUGINS,
     "Write a plugin to start from, with its build file and a test.", new_plugin,
     {"new-plugin com.acme::Smooth smooth --from model.onnx"}},
    {"onnx2c", {"ARGUMENTS"}, {{0}}, 0,
     "Take the arguments of onnx2c, and print one C file with its interface.", NULL,
     {"onnx2c mnist.onnx > mnist.c"}},
    {"completion", {"bash|zsh"}, {{0}}, 0, "Print a shell's completion script.", print_completion,
     {"completion bash > ~/.local/share/bash-completion/completions/onnxcc"}},
    {"manual", {NULL}, {{0}}, 0, "Print the man page.", print_manual, {"manual | man -l -"}},
};
// clang-format on

const command *command_at(size_t position) {
    return position < COUNT_OF(commands) ? &commands[position] : NULL;
}

const command *command_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(commands); i++)
        if (!strcmp(name, commands[i].name))
            return &commands[i];
    return NULL;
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
