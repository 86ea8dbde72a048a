/* The program's commands, from which its help, its manual and its completions are all made. */
#ifndef ONNXCC_COMMANDS_H
#define ONNXCC_COMMANDS_H

#include <onnxcc/onnxcc.h>

enum { MOST_OPERANDS = 2, MOST_PATHS = 2, MOST_EXAMPLES = 3, MOST_OPTIONS = 128 };

typedef struct {
    onnxcc_job *job;
    const char *operands[MOST_OPERANDS], *paths[MOST_PATHS];
} request;

/* An option that is an argument of the command's action. The library reads all others. */
typedef struct {
    const char *name, *value;
    bool is_optional;
} path_option;

typedef struct {
    const char *name;
    const char *operands[MOST_OPERANDS]; /* placeholders; in brackets if optional */
    path_option paths[MOST_PATHS];
    unsigned groups; /* of the library's options that it takes */
    const char *about;
    onnxcc_status (*perform)(const request *); /* NULL for one that reads its own arguments */
    const char *examples[MOST_EXAMPLES];       /* what follows "onnxcc" */
} command;

/* NULL past the last. The first is the one that needs no name. */
const command *command_at(size_t position);
/* NULL if there is none, or for NULL. */
const command *command_named(const char *name);

typedef struct {
    char words[128];
} usage;
/* "onnxcc run MODEL|NAME.c [--inputs DIR] --outputs DIR [options]" */
usage usage_of(const command *each);

typedef struct {
    onnxcc_option_group group;
    const char *heading;
} option_section;
/* NULL past the last. */
const option_section *section_at(size_t position);

onnxcc_status print_completion(const request *given);
onnxcc_status print_manual(const request *given);
/* onnx2c.c; `arguments` starts with a name, as main's does. */
onnxcc_status act_as_onnx2c(onnxcc_job *job, int count, char **arguments);

#endif
