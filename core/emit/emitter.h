/* What the files of this step share. */
#ifndef ONNXCC_EMITTER_H
#define ONNXCC_EMITTER_H

#include "base/output.h"
#include "ctext/prelude.h"
#include "emit/emit.h"

typedef struct {
    context *ctx;
    program *owner;
    const plan *layout;
    prelude *helpers;

    const char *prefix, *macro_prefix; /* "mnist", "MNIST" */
    const char *stem;                  /* of the files' names */
    const char *checksum;
    map taken;             /* names in the file and in its run function */
    map name_counts;       /* by stem */
    map names;             /* by symbol, port or weight array: its name in C */
    LIST(symbol *) fields; /* of NAME_dims, in order */
    map field_names;       /* by symbol */
    bool writes_dims;      /* some fields are results */

    weights_mode weights;
    bool has_blob; /* the weights are one block of bytes, and not an array each */
    size_t weight_bytes, blob_bytes;
    uint64_t blob_identity;
    output_file *blob_file;

    text weight_definitions, functions;
    map function_names; /* by text */
    bool uses_threads;
} emitter;

typedef struct {
    const char *name, *meaning;
} status_facts;
enum { STATUS_COUNT = OCC_BAD_BRANCH + 1 };
extern const status_facts statuses[STATUS_COUNT];

/* emit.c */
const char *sibling_path(const emitter *self, const char *extension);
const char *banner(const emitter *self, const char *extension);

/* names.c */
/* Any text as an identifier, which may be a reserved one. */
const char *clean_identifier(context *ctx, const char *name, bool keep_case);
/* One that C, C++ and their headers leave alone. */
const char *identifier_from(context *ctx, const char *name, bool keep_case);
/* The same, and not yet used in the file. */
const char *claim_name(emitter *self, const char *wanted);
/* "stem_1", "stem_2", ... */
const char *numbered_name(emitter *self, const char *stem);
const char *upper_case(context *ctx, const char *name);
const char *comment_text(context *ctx, const char *anything);
const char *string_literal(context *ctx, const char *anything);

/* block.c: indented, broken at commas, and with its newline. */
const char *wrap_line(context *ctx, const char *statement, int indent);

/* literal.c: a constant as it is computed with, and as it is stored. */
const char *literal(context *ctx, occ_type type, scalar value);
const char *stored_literal(context *ctx, occ_type type, scalar value);

/* interface.c */
void name_interface(emitter *self);
const char *name_of(const emitter *self, const void *named);
const char *field_of(const emitter *self, const symbol *size);
/* "const int64_t iris_class_labels[3]" */
const char *labels_declaration(const emitter *self, const port *rows);
/* "const float *" */
const char *port_type(const emitter *self, size_t position);
/* "float[batch,10]" */
const char *port_summary(const emitter *self, size_t position);
/* "int mnist_run(void *workspace, const float *image, float *scores)" */
const char *run_signature(const emitter *self);

/* weights.c */
void write_weights(emitter *file);
/* A condition that holds unless `weights` is the block that was written. */
const char *weights_differ(const emitter *file);

void print_size_functions(emitter *file, text *out); /* sizes.c */
void print_run(emitter *file, text *out);            /* run.c */
void print_description(emitter *file, text *out);    /* describe.c */
void print_header(emitter *file, text *out);         /* header.c */

#endif
