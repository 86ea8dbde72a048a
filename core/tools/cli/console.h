/* What the program prints. */
#ifndef ONNXCC_CONSOLE_H
#define ONNXCC_CONSOLE_H

#include "commands.h"

void print_help(void);
void print_help_for(const command *one);
/* The report to stdout and the messages to stderr. Gives `status` back. */
onnxcc_status print_results(const onnxcc_job *job, onnxcc_status status);
/* Gives `status` back. */
onnxcc_status complain(onnxcc_status status, const char *pattern, ...) OCC_PRINTF(2, 3);
/* Whether standard error is one that takes escape codes. */
bool has_terminal(void);

typedef struct {
    double start, drawn; /* in seconds; the second is since the first, and 0 until then */
} progress_line;
/* `line` must last as long as the job. */
void show_progress(onnxcc_job *job, progress_line *line);

#endif
