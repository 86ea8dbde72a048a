/* What the user asked of a compilation. The syntax has been checked, but not against the model. */
#ifndef ONNXCC_OPTIONS_H
#define ONNXCC_OPTIONS_H

#include "base/list.h"

/* The most that a dimension can be at run time. */
#define LARGEST_DIM INT64_C(2147483647)

typedef enum { WEIGHTS_AUTO, WEIGHTS_SOURCE, WEIGHTS_EMBED, WEIGHTS_EXTERNAL } weights_mode;

typedef struct {
    const char *name;
    int64_t low, high; /* equal if the dimension is fixed */
} dim_option;

typedef struct {
    const char *input;
    int rank;
    int64_t dims[OCC_MAX_RANK];
} shape_option;

typedef struct {
    const char *input;
    const char *values; /* one for all elements, or a list with commas */
} const_option;

typedef struct {
    const char *model_path;
    const char *output_path; /* ends in ".c" */
    const char *name;        /* a C identifier, or NULL for the output's stem */
    const char *target;      /* NULL for generic */
    LIST(dim_option) dims;
    LIST(shape_option) input_shapes;
    LIST(const_option) constants;
    LIST(const char *) channels_last; /* inputs */
    bool quantised_io;
    weights_mode weights;
    int threads;      /* 1 or more */
    bool unoptimised; /* -O0 */
    bool is_timed;    /* the run reports each step's end to the harness of `onnxcc bench` */
} compile_options;

#endif
