/* All that a plugin needs. It is a shared module whose source ends with OCC_PLUGIN or OCC_MODULE.
 * docs/extending.md has the rules by which these headers may change. */
#ifndef ONNXCC_PLUGIN_H
#define ONNXCC_PLUGIN_H

#include <onnxcc/accelerator.h>
#include <onnxcc/control.h>
#include <onnxcc/fusion.h>
#include <onnxcc/guard.h>
#include <onnxcc/kernel.h>
#include <onnxcc/option.h>
#include <onnxcc/target.h>

/* A module loads into any onnxcc with the same version, and the same or a later revision. */
enum { OCC_ABI_VERSION = 1, OCC_ABI_REVISION = 2 };

/* What the core checks before an operator's code runs:
 *
 *     <alpha: float = 0.5, axes?: ints, to: int> (x: T, bias?: T, rest...: any) -> (y: T)
 *     where T: float | double
 *
 * Attributes are int, float, string, tensor, sparse_tensor, graph or type_proto, or the plural of
 * one, and are required unless they have a `?` or a default. Defaults are written 1, 0.5, "text"
 * and [1, 2]. An operand with `?` is optional, one with `...` stands for one or more, and one with
 * `?...` for any number. Its type is a variable from `where`, `any`, or a list of types such as
 * `int32 | int64`, `seq(float)`, `optional(seq(float))` and `map(int64, float)`. Operands that
 * share a variable have one type, except that `...: ~T` lets each have its own.
 *
 * A node that does not fit an override's signature is left to the plugins in later folders.
 */
typedef struct occ_version {
    int since OCC_OR_ZERO;
    const char *signature OCC_OR_ZERO; /* NULL: the operator is withdrawn from this opset on */
} occ_version;

typedef struct occ_schema {
    const char *domain OCC_OR_ZERO; /* NULL or "" for ai.onnx */
    const char *name OCC_OR_ZERO;
    const char *signature OCC_OR_ZERO;       /* for every opset, or else: */
    const occ_version *versions OCC_OR_ZERO; /* oldest first, ending with {0} */
    int newest_opset OCC_OR_ZERO; /* a model that imports a later one gets a warning; 0: no limit */
} occ_schema;

/* Serves from opset `since` until the module's next entry for the operator. Set one function. */
typedef struct occ_operator {
    const occ_schema *schema OCC_OR_ZERO;
    int since OCC_OR_ZERO;
    /* Gives every output a value, from formulas, assignments, kernels or other nodes. */
    void (*define)(occ_node *node) OCC_OR_ZERO;
    /* One element of the only output, from those of the broadcast inputs; NULL for one omitted. */
    occ_expr *(*elementwise)(occ_node *node, occ_expr *const in[])OCC_OR_ZERO;
} occ_operator;

/* OCC_MODULE fills in all but the lists. The sizes are those of the structs as the module was
 * built, so that members which were added since then read as zero. */
typedef struct occ_plugin {
    int abi_version OCC_OR_ZERO;
    int abi_revision OCC_OR_ZERO;
    size_t size OCC_OR_ZERO;
    size_t operator_size OCC_OR_ZERO;
    size_t schema_size OCC_OR_ZERO;
    size_t version_size OCC_OR_ZERO;
    size_t fusion_size OCC_OR_ZERO;
    size_t target_size OCC_OR_ZERO;
    size_t variant_size OCC_OR_ZERO;
    /* Both NULL for C; see guard.h. */
    bool (*guard)(occ_node *node, void (*call)(void *), void *argument) OCC_OR_ZERO;
    void (*unwind)(void) OCC_OR_ZERO;
    /* Each list ends with a zeroed entry, or is NULL. */
    const occ_operator *operators OCC_OR_ZERO;
    const occ_fusion *fusions OCC_OR_ZERO;
    const occ_target *targets OCC_OR_ZERO;
    const occ_accelerator *accelerators OCC_OR_ZERO;
    const occ_option *options OCC_OR_ZERO;
    size_t accelerator_size OCC_OR_ZERO;
    size_t option_size OCC_OR_ZERO;
} occ_plugin;

/* The one symbol that a module exports. */
OCC_API const occ_plugin *onnxcc_plugin(void);

/* OCC_MODULE(.operators = ..., .fusions = ..., .targets = ..., .accelerators = ...,
 * .options = ...) */
#define OCC_MODULE(...)                                                                            \
    const occ_plugin *onnxcc_plugin(void) {                                                        \
        static occ_plugin plugin = {.abi_version = OCC_ABI_VERSION,                                \
                                    .abi_revision = OCC_ABI_REVISION,                              \
                                    .size = sizeof(occ_plugin),                                    \
                                    .operator_size = sizeof(occ_operator),                         \
                                    .schema_size = sizeof(occ_schema),                             \
                                    .version_size = sizeof(occ_version),                           \
                                    .fusion_size = sizeof(occ_fusion),                             \
                                    .target_size = sizeof(occ_target),                             \
                                    .variant_size = sizeof(occ_variant),                           \
                                    .guard = OCC_GUARD,                                            \
                                    .unwind = OCC_UNWIND,                                          \
                                    __VA_ARGS__};                                                  \
        plugin.accelerator_size = sizeof(occ_accelerator);                                         \
        plugin.option_size = sizeof(occ_option);                                                   \
        return &plugin;                                                                            \
    }

/* A module of operators alone: OCC_PLUGIN({.schema = &schema, .since = 1, .define = smooth}) */
#define OCC_PLUGIN(...)                                                                            \
    static const occ_operator occ_operators[] = {__VA_ARGS__, {0}};                                \
    OCC_MODULE(.operators = occ_operators)

#endif
