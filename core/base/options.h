/* What the user asked of a compilation. The syntax has been checked, but not against the model. */
#ifndef ONNXCC_OPTIONS_H
#define ONNXCC_OPTIONS_H

#include "base/list.h"
#include "base/text.h"

/* The most that a dimension can be at run time. */
#define LARGEST_DIM INT64_C(2147483647)

typedef enum {
    WEIGHTS_AUTO,
    WEIGHTS_SOURCE,
    WEIGHTS_EMBED,
    WEIGHTS_EXTERNAL,
    WEIGHTS_NUMBERS
} weights_mode;

typedef struct {
    const char *name;
    int64_t low, high; /* equal if the dimension is fixed */
} dim_option;

typedef struct {
    const char *input;
    int rank;
    int64_t dims[OCC_MAX_RANK];      /* -1 where the axis has a name */
    const char *names[OCC_MAX_RANK]; /* NULL where it has a size */
} shape_option;

typedef struct {
    const char *input;
    const char *values; /* one for all elements, or a list with commas */
} const_option;

/* KEY=VALUE */
typedef struct {
    const char *key, *value;
} pair_option;
typedef LIST(pair_option) pair_list;

/* Where the user gives none, each is negative. */
typedef struct {
    double absolute, relative;
} tolerance;

/* For one file with onnx2c's interface. */
typedef struct {
    bool has_no_globals, declares_weights, has_only_weights;
} entry_options;

typedef struct {
    const char *model_path;
    const char *output_path;  /* ends in ".c" */
    const char *library_path; /* NULL, or the NAME.so that is to be built from it */
    const char *name;         /* a C identifier, or NULL for the output's stem */
    const char *target;       /* NULL for the default */
    LIST(dim_option) dims;
    dim_option stream; /* the sizes of a block; it has no name without --stream */
    LIST(shape_option) input_shapes;
    LIST(const_option) constants;
    LIST(const char *) channels_last; /* inputs */
    bool quantised_io, io_in_workspace;
    int64_t max_ram; /* 0 for no limit */
    LIST(const char *) kept;
    const char *only_outputs; /* with commas, or NULL */
    pair_list renames, states, lasts, extern_ops;
    bool halves_state;   /* a growing state keeps floats as float16 */
    bool ignores_growth; /* such a pair stays an input and an output, as the test data has it */
    pair_list plugin_options;
    const char *depfile, *self_test; /* a file and a folder, or NULL */
    const char *dump_after;          /* the name of a pass, "all", or NULL */
    text *dump;                      /* where the program is then printed */
    tolerance allowed;
    const entry_options *entry; /* NULL for the usual interface */
    weights_mode weights;
    bool swaps_weights;  /* they are external, and the code does not depend on those that are floats
                          */
    double most_folding; /* operations for one constant; 0 for the usual limit */
    bool allows_bfloat16; /* --precision bfloat16 */
    bool program_memory;
    const char *arduino_folder; /* NULL, or the library that the output is within */
    int threads;                /* 1 or more */
    bool counts_threads;        /* --threads auto, for which that is only the most */
    bool unoptimised;           /* -O0 */
    bool is_timed; /* the run reports each step's end to the harness of `onnxcc bench` */
} compile_options;

#endif
