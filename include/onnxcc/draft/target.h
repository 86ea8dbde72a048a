/* Targets: the CPUs that `--target` names. Their kernels arrive as fusions. Not stable. */
#ifndef ONNXCC_DRAFT_TARGET_H
#define ONNXCC_DRAFT_TARGET_H

#include <onnxcc/draft/fusion.h>

/* One of the CPUs that a target chooses among at run time. All share the packed weights. */
typedef struct {
    const char *name;     /* an identifier */
    const char *features; /* as gcc names them, with commas between: "avx2,fma" */
    const occ_source *const *sources;
    int lanes;
} occ_variant;

struct occ_target {
    const char *name;
    const char *about;
    /* For a target such as `native`, which stands for another: gives that one's name. */
    const char *(*choose)(void);
    const char *compiler_flags; /* what the generated file needs, or NULL */
    /* Definitions that every kernel may use, ending with NULL; or NULL. */
    const occ_source *const *sources;
    /* Whether the core prints float formulas with the vector functions in `sources`. It uses
     * VF_LANES, vf, vm, and those of the functions in docs/targets.md that they define. If not,
     * it uses them only in short formulas that would call <math.h>, where `lanes` is 2 or more. */
    bool vector_formulas;
    /* A computer, with memory to spend on speed and floats as fast as integers. If not, it may be a
     * microcontroller. */
    bool is_large;
    int lanes;     /* floats in a vector */
    int registers; /* vector registers */
    /* NULL, or in place of `sources`: the first runs anywhere, and each needs all that the one
     * before does. They end with a zeroed entry. */
    const occ_variant *variants;
};

/* The target in use. `generic` exists even when no plugin provides it. */
OCC_API const occ_target *occ_target_of(const occ_node *node);
/* 0, or while the model does not fit --max-ram, the bytes that a tensor should stay under. */
OCC_API int64_t occ_tensor_limit(const occ_node *node);
/* What --threads asks for; 1 by default. */
OCC_API int occ_threads(const occ_node *node);
/* A variable from 0 up to occ_threads, for the first of a call's loops: its turns run at once, each
 * with its own occ_scratch. */
OCC_API occ_expr *occ_worker(occ_node *node);

#endif
