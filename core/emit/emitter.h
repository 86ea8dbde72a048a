/* What the files of this step share. */
#ifndef ONNXCC_EMITTER_H
#define ONNXCC_EMITTER_H

#include "base/output.h"
#include "base/quote.h"
#include "emit/ctext/prelude.h"
#include "emit/emit.h"

typedef struct {
    size_t input, output; /* positions among the ports */
} state_pair;

typedef struct emitter {
    struct emitter *fallback; /* of the same model for other architectures, or NULL */
    context *ctx;
    program *owner;
    const plan *layout;
    prelude *helpers;
    int lanes;           /* of the vectors being printed */
    const char *variant; /* the name of the one being printed, or NULL for the plainest */

    const char *prefix, *macro_prefix; /* "mnist", "MNIST" */
    const char *stem;                  /* of the files' names */
    const char *checksum;
    map taken;        /* names in the file and in its run function */
    map name_counts;  /* by stem */
    map names;        /* by symbol, port or weight array: its name in C */
    map buffer_names; /* by value: its pointer in the run function */
    map step_functions, part_names,
        team_names;        /* by step: its function's name in the plainest variant */
    map labels;            /* by port */
    LIST(symbol *) fields; /* of NAME_dims, in order */
    map field_names;       /* by symbol */
    bool writes_dims;      /* some fields are results */
    LIST(state_pair) states;
    LIST(symbol *) lengths; /* of the growing state; they have a field each in NAME_state */
    const struct test_data *test_data; /* of --self-test, once it has been read */
    size_t self_test_bytes;
    LIST(const kept_struct *) kept; /* those that the steps printed so far use */

    weights_mode weights;
    bool has_blob; /* the weights are one block of bytes, and not an array each */
    size_t weight_bytes, blob_bytes;
    size_t blob_skipped; /* bytes after the header that are the fallback's, and not embedded */
    uint64_t blob_identity;
    output_file *blob_file;
    const char *blob_extension; /* of that file: "bin", unless that name is taken */
    const char *blob_name;      /* in C */
    map kernel_weights;         /* those that cannot be in program memory */

    text weight_definitions, functions;
    map function_names; /* by text */
    const char *failure_name;
    bool uses_threads, chooses_at_run_time;
} emitter;

typedef struct {
    const char *name, *meaning;
} status_facts;
enum { STATUS_COUNT = OCC_BAD_DEVICE + 1 };
extern const status_facts statuses[STATUS_COUNT];

/* emit.c */
const char *sibling_path(const emitter *self, const char *extension);
/* Where that file ends up, which for a library is not where it is first written. */
const char *kept_path(const emitter *self, const char *extension);
/* Prints what `print` gives for the file and for its fallback, with an #if where they differ. */
void print_for_each_architecture(const emitter *file, text *out,
                                 void (*print)(const emitter *file, text *out));
const char *banner(const emitter *self, const char *extension);

/* arduino.c; each gives NULL without --arduino. */
output_file *write_arduino_properties(const emitter *file);
output_file *write_arduino_sketch(const emitter *file);

/* names.c */
/* An identifier that C, C++ and their headers leave alone. */
const char *identifier_from(context *ctx, const char *name, bool keep_case);
/* Variables are v0, v1, ... */
bool is_variable_name(const char *name);
/* Loops count with i, j, k, i3, ... */
bool is_loop_index_name(const char *name);
/* As identifier_from, and not yet used in the file. */
const char *claim_name(emitter *self, const char *wanted);
/* The same for what is a safe identifier already. */
const char *claim_identifier(emitter *self, const char *name);
/* What `names` has for `named`, with the suffix of the variant being printed. NULL if it has none,
 * or if this is the plainest variant. */
const char *name_in_variant(emitter *self, const map *names, const void *named);
/* "stem_1", "stem_2", ... */
const char *numbered_name(emitter *self, const char *stem);

/* tensor_names.c */
/* "w_conv1_weight"; NULL if the model has no name for it or for what it comes from. */
const char *weight_stem(context *ctx, const occ_value *x);
/* Of the pointer to a buffer in the workspace or in the block of weights. */
const char *buffer_name(emitter *file, const occ_value *x);

/* block.c: indented, broken at commas, and with its newline. */
const char *wrap_line(context *ctx, const char *statement, int indent);

/* literal.c: a constant as it is computed with, and as it is stored. */
const char *literal(context *ctx, occ_type type, scalar value);
const char *stored_literal(context *ctx, occ_type type, scalar value);

/* interface.c */
void name_interface(emitter *self);
const char *name_of(const emitter *self, const void *named);
/* A port's name in macros, functions and members, which no kernel's name can displace. */
const char *label_of(const emitter *self, const port *each);
const char *field_of(const emitter *self, const symbol *size);
/* "const int64_t iris_class_labels[3]" */
const char *labels_declaration(const emitter *self, const port *rows);
/* "const float *" */
const char *port_type(const emitter *self, size_t position);
/* "float[batch,10]" */
const char *port_summary(const emitter *self, size_t position);
/* -1 unless it is one of NAME_dims. */
int field_position(const emitter *self, const symbol *size);
/* Of the function that takes every port. */
const char *run_name(const emitter *self);
/* "void *workspace, const bert_dims *dims" */
const char *leading_parameters(const emitter *self);
/* "int mnist_run(void *workspace, const float *image, float *scores)" */
const char *run_signature(const emitter *self);
const char *signature_named(const emitter *self, const char *name);
/* "workspace, dims" */
const char *leading_arguments(const emitter *self);

/* in_place.c. The function with the steps is the run function, unless the tensors are in the
 * workspace. */
const char *steps_name(const emitter *file);
const char *steps_signature(const emitter *file, const char *name);
void declare_in_place(const emitter *file, text *out);
void define_copying_run(const emitter *file, text *out);

/* variants.c. The first gives the run function, or its plainest variant if there are several. */
void print_first_run(emitter *file, text *out);
/* Once all else is printed: any other variants, and the run function that picks one. */
void print_better_variants(emitter *file, text *out);

const occ_source *const *variant_sources(const emitter *file, const occ_variant *variant);

/* weights.c; of its fallback too. */
void write_weights(emitter *file);
/* "mnist.bin" */
const char *blob_file_name(const emitter *file);
/* Defines a constant that has its data. */
void print_array(emitter *file, text *out, const occ_value *x, const char *name);
/* A condition that holds unless `weights` is the block that was written. */
const char *weights_differ(const emitter *file);

/* placement.c */
void find_kernel_weights(emitter *file);
bool is_in_program_memory(const emitter *file, const occ_value *constant);
/* The value of `element`, such as "w[i]". */
const char *read_constant(const emitter *file, const occ_value *constant, const char *element);
/* `stem` may be NULL. */
const char *constant_name(emitter *file, const char *stem);
/* Prints up to the initialiser, or gives false if that is in another file. NULL is the blob. */
bool begin_constant(const emitter *file, text *out, const char *declarator, const occ_value *x);
void print_placement_macros(const emitter *file, text *out);
void print_embedding(const emitter *file, text *out);

/* state.c */
void find_states(emitter *file);
/* What NAME_run passes for a port that is part of the state; NULL for any other. */
const char *state_argument(const emitter *file, size_t position);
bool has_state(const emitter *file);
void declare_state(const emitter *file, text *out);
void define_state(emitter *file, text *out);

/* growing.c */
/* `members` has the names that NAME_state uses so far. */
void name_growing_state(emitter *file, map *members);
/* Of the run function's parameter. */
const char *state_name(const emitter *file);
void print_growing_members(const emitter *file, text *out);
void print_growing_reset(const emitter *file, text *out);
/* NAME_check, which tells whether the dimensions suit the state's lengths. */
void print_state_check(emitter *file, text *out);

/* kept.c. The first defines the struct if it is new. The others come after the steps. */
const char *kept_name(emitter *file, const step *call, const kept_struct *kept);
void declare_release(const emitter *file, text *out);
void define_release(emitter *file, text *out);

/* describe.c: NAME_run_v, or NAME_run_state_v, which ignores the tensors that the state holds. */
void print_run_v(const emitter *file, bool takes_state, text *out);

/* binding.c: what a shared library has for Python, beyond the header's functions for bindings. */
void define_binding(emitter *file, text *out);

/* self_test.c; the definition comes first. */
void define_self_test(emitter *file, text *out);
void declare_self_test(const emitter *file, text *out);

/* header.c */
/* Gives the lines that stop NAME.c from building with any other header. */
const char *print_header(emitter *file, text *out);
/* All that the run function needs of it. */
void print_declarations(const emitter *file, text *out);
void print_workspace_type(const emitter *file, text *out, const char *type, const char *macro,
                          size_t bytes);

/* depfile.c: NULL unless one is wanted. */
output_file *write_depfile(const emitter *file);

void print_entry(const emitter *file, text *out);                /* entry.c */
bool has_capacities(const emitter *file);                        /* sizes.c */
void print_size_functions(emitter *file, text *out);             /* sizes.c */
void print_run(emitter *file, const char *signature, text *out); /* run.c */
void print_description(emitter *file, text *out);                /* describe.c */

/* The first and last lines of a source file. The first include <math.h> and <string.h>. */
const char *dialect_opening(const emitter *file);
const char *dialect_closing(const emitter *file);
/* Goes before a declaration that no header has, and that other files link to. */
#define C_LINKAGE "#ifdef __cplusplus\nextern \"C\"\n#endif\n"

#endif
