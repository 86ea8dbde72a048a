/* `onnxcc onnx2c`, and the program under the name onnx2c: that tool's command line. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "console.h"

enum { OWN_OPTION = 256, WARNINGS_LEVEL = 1 };

static const char help[] =
    "Usage: onnx2c [options] MODEL > model.c\n"
    "This is onnxcc, with the command line and the generated interface of onnx2c.\n\n"
    "  -f, --func-name NAME       name the function (default: entry)\n"
    "  -d, --define DIM:SIZE      fix a dimension; any other is 1. Repeatable\n"
    "  -a, --avr                  keep the weights in an AVR's program memory\n"
    "  -n, --no-globals           put the workspace on the stack\n"
    "  -e, --extern-init          only declare the weights\n"
    "  -i, --only-init            print only the weights; with -e, only their declarations\n"
    "  -l, --log LEVEL            0 hides warnings; up to 4\n"
    "  -p, --optimizations LIST   none is -O0, and any other list is the default\n"
    "  -v, --version\n"
    "  -h, --help\n\n"
    "onnxcc's long options, such as --target and --plugin-dir, work too.\n";

typedef struct {
    onnxcc_job *job;
    long log_level;
    bool is_answered;
    char **definitions; /* each as DIM=SIZE, with room for one in every argument */
    size_t definition_count;
} reader;

static void list_options(struct option all[MOST_OPTIONS]) {
    static const struct option theirs[] = {
        {"func-name", 1, NULL, 'f'},  {"define", 1, NULL, 'd'},        {"avr", 0, NULL, 'a'},
        {"no-globals", 0, NULL, 'n'}, {"extern-init", 0, NULL, 'e'},   {"only-init", 0, NULL, 'i'},
        {"log", 1, NULL, 'l'},        {"optimizations", 1, NULL, 'p'}, {"version", 0, NULL, 'v'},
        {"help", 0, NULL, 'h'}};
    size_t count = sizeof theirs / sizeof *theirs;
    memcpy(all, theirs, sizeof theirs);
    const onnxcc_option *own;
    for (int i = 0; (own = onnxcc_option_at((size_t)i)) && count + 1 < MOST_OPTIONS; i++)
        if (own->group & (ONNXCC_FOR_MODELS | ONNXCC_FOR_PLUGINS) && own->name[1] == '-')
            all[count++] = (struct option){own->name + 2, own->value != NULL, NULL, OWN_OPTION + i};
}

static onnxcc_status set(const reader *self, const char *option, const char *value) {
    return print_results(self->job, onnxcc_set(self->job, option, value));
}

/* As in onnx2c, a later definition of a dimension replaces an earlier one. */
static onnxcc_status define(reader *self, char *definition) {
    char *colon = strrchr(definition, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return complain(ONNXCC_MISUSED, "-d takes DIM:SIZE, not '%s'", definition);
    *colon = '=';
    size_t length = (size_t)(colon + 1 - definition), place = 0;
    while (place < self->definition_count &&
           (strncmp(self->definitions[place], definition, length) != 0 ||
            strchr(self->definitions[place] + length, '=')))
        place++;
    self->definitions[place] = definition;
    self->definition_count += place == self->definition_count;
    return ONNXCC_DONE;
}

static onnxcc_status answer(reader *self, const char *words) {
    self->is_answered = true;
    printf("%s", words);
    return ONNXCC_DONE;
}

static onnxcc_status choose_passes(reader *self, const char *list) {
    if (!strcmp(list, "help"))
        return answer(self, "'none' turns off fusion and the reuse of buffers. Any other list, "
                            "such as 'unionize' or\n'fold_casts', leaves all optimisations on.\n");
    return strcmp(list, "none") ? ONNXCC_DONE : set(self, "-O0", NULL);
}

static onnxcc_status read_level(reader *self, const char *level) {
    char *end;
    self->log_level = strtol(level, &end, 10);
    if (end == level || *end)
        return complain(ONNXCC_MISUSED, "-l takes a number from 0 to 4, not '%s'", level);
    return ONNXCC_DONE;
}

static onnxcc_status obey_option(reader *self, int letter, char *value) {
    switch (letter) {
    case 'f': return set(self, "--name", value);
    case 'd': return define(self, value);
    case 'a': return set(self, "--program-memory", NULL);
    case 'n': return set(self, "--no-globals", NULL);
    case 'e': return set(self, "--extern-init", NULL);
    case 'i': return set(self, "--only-init", NULL);
    case 'l': return read_level(self, value);
    case 'p': return choose_passes(self, value);
    case 'v': printf("onnx2c mode of onnxcc %s", onnxcc_version()); return answer(self, "\n");
    case 'h': return answer(self, help);
    case '?': return ONNXCC_MISUSED; /* getopt_long has said why */
    default: return set(self, onnxcc_option_at((size_t)(letter - OWN_OPTION))->name, value);
    }
}

static onnxcc_status translate(reader self, int count, char **arguments) {
    onnxcc_job *job = self.job;
    struct option options[MOST_OPTIONS] = {0};
    list_options(options);
    for (int letter;
         (letter = getopt_long(count, arguments, "f:d:aneil:p:vh", options, NULL)) != -1;) {
        onnxcc_status status = obey_option(&self, letter, optarg);
        if (status || self.is_answered)
            return status;
    }
    for (size_t i = 0; i < self.definition_count; i++)
        if (set(&self, "--dim", self.definitions[i]))
            return ONNXCC_MISUSED;
    if (optind != count - 1)
        return complain(ONNXCC_MISUSED, "expected one model, but got %d", count - optind);
    onnxcc_status status = onnxcc_compile_as_onnx2c(job, arguments[optind]);
    if (status || self.log_level >= WARNINGS_LEVEL)
        return print_results(job, status);
    return answer(&self, onnxcc_report(job));
}

onnxcc_status act_as_onnx2c(onnxcc_job *job, int count, char **arguments) {
    reader self = {job, WARNINGS_LEVEL, .definitions = calloc((size_t)count, sizeof(char *))};
    if (!self.definitions)
        return complain(ONNXCC_REFUSED, "out of memory");
    onnxcc_status status = translate(self, count, arguments);
    free(self.definitions);
    return status;
}
