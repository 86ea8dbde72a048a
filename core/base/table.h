/* Rows of text in aligned columns, and the numbers that go in them. */
#ifndef ONNXCC_TABLE_H
#define ONNXCC_TABLE_H

#include "base/list.h"
#include "base/text.h"

/* Start one as `table rows = {ctx, "lrr"}`, with a letter for each column: left or right. */
typedef struct {
    context *ctx;
    const char *alignments;
    LIST(const char *) cells;
} table;

/* Takes a string for each column, and keeps them without copying. */
void add_row(table *rows, ...);
void print_table(const table *rows, text *out);

/* "950", "12.3 k", "1.81 G" */
const char *show_amount(context *ctx, double amount);
/* "950 B", "12.3 KiB" */
const char *show_size(context *ctx, double bytes);

#endif
