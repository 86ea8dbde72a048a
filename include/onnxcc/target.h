/* Targets: the CPUs that `--target` names. Their kernels arrive as fusions. */
#ifndef ONNXCC_TARGET_H
#define ONNXCC_TARGET_H

#include <onnxcc/kernel.h>

/* Sources for one of several instruction sets, among which the C preprocessor chooses. */
typedef struct occ_choice {
    const char *condition OCC_OR_ZERO; /* of an #if; NULL for the last, which is plain C */
    const occ_source *const *sources OCC_OR_ZERO;
} occ_choice;

/* One of the CPUs that a target chooses among at run time. All share the packed weights. */
typedef struct occ_variant {
    const char *name OCC_OR_ZERO;     /* an identifier */
    const char *features OCC_OR_ZERO; /* as gcc names them, with commas between: "avx2,fma" */
    const occ_source *const *sources OCC_OR_ZERO;
    int lanes OCC_OR_ZERO;
    /* For the first variant: NULL, or what comes before `sources`, ending with a zeroed entry. */
    const occ_choice *choices OCC_OR_ZERO;
    /* For the second: NULL, or the #if under which it and all later ones can be built. */
    const char *condition OCC_OR_ZERO;
} occ_variant;

/* What walks over a layer's windows, bands and threads, and calls a tile. */
typedef enum {
    OCC_DENSE_DRIVER = 0, /* with the vector functions; it scales sums of codes in float */
    OCC_PLAIN_DRIVER,     /* for codes, in plain C with no floats and little scratch */
    OCC_MCU_DRIVER,       /* the same around the microkernels of onnxcc's microcontroller targets */
    OCC_MCU_DEPTHWISE_DRIVER
} occ_driver;

/* One way to multiply: `rows` of activations by `columns` of weights, `depth` terms at a step. */
typedef struct occ_tile {
    occ_type activations OCC_OR_ZERO, weights OCC_OR_ZERO;
    int rows OCC_OR_ZERO, columns OCC_OR_ZERO, depth OCC_OR_ZERO;
    double cycles OCC_OR_ZERO; /* of a step; methods are chosen by these */
    occ_driver driver OCC_OR_ZERO;
    /* For OCC_MCU_DRIVER, which takes the first row that suits a layer: the bytes of one filter
     * that are packed together, and whether windows are first rearranged as 16-bit numbers. */
    uint8_t interleave OCC_OR_ZERO;
    bool prepares OCC_OR_ZERO;
    /* NULL for the driver's own. docs/extending.md says what the dense driver needs of it. */
    const occ_source *microkernel OCC_OR_ZERO;
} occ_tile;

typedef struct occ_target {
    const char *name OCC_OR_ZERO;
    const char *about OCC_OR_ZERO;
    /* For a target such as `native`, which stands for another: gives that one's name. */
    const char *(*choose)(void)OCC_OR_ZERO;
    const char *compiler_flags OCC_OR_ZERO; /* what the generated file needs, or NULL */
    /* The name of a target whose kernels this one shares, and from which it takes the members below
     * and any that it leaves NULL above. occ_target_of gives the last base, or else `name`. */
    const char *base OCC_OR_ZERO;

    /* A target with no base and none of these has no vectors, and only the kernels that its own
     * fusions bring. The vector functions that onnxcc's kernels need may grow between releases. */

    /* Definitions that every kernel may use, ending with NULL; or NULL. */
    const occ_source *const *sources OCC_OR_ZERO;
    /* Whether the core prints float formulas with the vector functions in `sources`. It uses
     * VF_LANES, vf, vm, and those of the functions in docs/targets.md that they define. If not,
     * it uses them only in short formulas that would call <math.h>, where `lanes` is 2 or more. */
    bool vector_formulas OCC_OR_ZERO;
    /* A computer, with memory to spend on speed and floats as fast as integers. If not, it may be a
     * microcontroller. */
    bool is_large OCC_OR_ZERO;
    int lanes OCC_OR_ZERO;     /* floats in a vector */
    int registers OCC_OR_ZERO; /* vector registers */
    /* NULL, or in place of `sources`: the first runs anywhere, and each needs all that the one
     * before does. They end with a zeroed entry. */
    const occ_variant *variants OCC_OR_ZERO;
    /* NULL, or the #if that tells the architectures that this target is for. A model that is small
     * enough for a microcontroller is then compiled for `fallback` too, which serves all others. */
    const char *architectures OCC_OR_ZERO;
    const char *fallback OCC_OR_ZERO;
    /* Ends with a zeroed entry. A target that has a base may give these too, in place of its. */
    const occ_tile *tiles OCC_OR_ZERO;
    /* NULL, or what gcc is told with `#pragma GCC optimize` if it optimises at all, so that the
     * kernels keep their speed under -Os and -Og. */
    const char *gcc_optimisation OCC_OR_ZERO;
    /* NULL, or other names for --target, such as those of chips, with spaces between. A final `*`
     * stands for any ending. Case, `-` and `_` do not count. A target does not take its base's. */
    const char *other_names OCC_OR_ZERO;
} occ_target;

/* The target in use. `generic` exists even when no plugin provides it. */
OCC_API const occ_target *occ_target_of(const occ_node *node);
/* What --threads asks for, or the most that `auto` gives; 1 by default. */
OCC_API int occ_threads(const occ_node *node);
/* A variable from 0 up to occ_threads, for the first of a call's loops: its turns run at once, each
 * with its own occ_scratch. */
OCC_API occ_expr *occ_worker(occ_node *node);
/* The threads that a run has. A call that is passed this runs only for that many workers. */
OCC_API occ_expr *occ_worker_count(occ_node *node);
/* What --precision lets a layer of floats round its operands to: OCC_FLOAT or OCC_BFLOAT16. */
OCC_API occ_type occ_precision(const occ_node *node);

#endif
