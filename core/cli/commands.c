#include "commands.h"

#include <stdio.h>

#include "base/list.h"

static onnxcc_status compile(const request *given) {
    return onnxcc_compile(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status run(const request *given) {
    return onnxcc_run(given->job, given->operands[0], given->paths[0], given->paths[1]);
}

static onnxcc_status bench(const request *given) {
    return onnxcc_bench(given->job, given->operands[0], given->paths[0]);
}

static onnxcc_status ops(const request *given) {
    return onnxcc_list_operators(given->job);
}

enum { COMPILES = ONNXCC_FOR_MODELS | ONNXCC_FOR_PLUGINS };

// clang-format off
static const command commands[] = {
    {"compile", {"MODEL"}, {{"-o", "DIR/NAME.c", false}}, COMPILES,
     "Write NAME.c and NAME.h, and NAME.bin for large weights.", compile},
    {"run", {"MODEL|NAME.c"}, {{"--inputs", "DIR", true}, {"--outputs", "DIR", false}}, COMPILES,
     "Build with $CC and $CFLAGS, read input_N.pb or input_N.npy, and write output_N.pb.", run},
    {"bench", {"MODEL"}, {{"--inputs", "DIR", true}}, COMPILES | ONNXCC_FOR_REPORTS | ONNXCC_FOR_TIMING,
     "Measure the latency, and the time and GFLOP/s of each fused step.", bench},
    {"ops", {NULL}, {{NULL}}, ONNXCC_FOR_PLUGINS | ONNXCC_FOR_REPORTS | ONNXCC_FOR_LISTING,
     "List the operators by opset, with the plugin behind each.", ops},
};
// clang-format on

const command *command_at(size_t position) {
    return position < COUNT_OF(commands) ? &commands[position] : NULL;
}

void print_usage(const command *each) {
    printf(each == commands ? "onnxcc" : "onnxcc %s", each->name);
    for (int i = 0; i < MOST_OPERANDS && each->operands[i]; i++)
        printf(" %s", each->operands[i]);
    for (int i = 0; i < MOST_PATHS && each->paths[i].name; i++)
        printf(each->paths[i].is_optional ? " [%s %s]" : " %s %s", each->paths[i].name,
               each->paths[i].value);
    printf("%s", each->groups ? " [options]" : "");
}

const option_section *section_at(size_t position) {
    static const option_section sections[] = {
        {ONNXCC_FOR_MODELS, "Options for a model"},  {ONNXCC_FOR_PLUGINS, "Options for plugins"},
        {ONNXCC_FOR_REPORTS, "Options for reports"}, {ONNXCC_FOR_TIMING, "Options for 'bench'"},
        {ONNXCC_FOR_LISTING, "Options for 'ops'"},
    };
    return position < COUNT_OF(sections) ? &sections[position] : NULL;
}
