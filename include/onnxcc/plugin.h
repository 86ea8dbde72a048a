/* All that an operator needs. A plugin is a shared module that ends with OCC_PLUGIN. */
#ifndef ONNXCC_PLUGIN_H
#define ONNXCC_PLUGIN_H

#include <onnxcc/kernel.h>

/* 0: the interface may still change. */
enum { OCC_ABI_VERSION = 0 };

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
 */
typedef struct {
    int since;
    const char *signature; /* NULL: the operator is withdrawn from this opset on */
} occ_version;

typedef struct {
    const char *domain; /* NULL or "" for ai.onnx */
    const char *name;
    const char *signature;       /* for every opset, or else: */
    const occ_version *versions; /* oldest first, ending with {0} */
    int newest_opset;            /* a model that imports a later one gets a warning; 0: no limit */
} occ_schema;

/* Serves from opset `since` until the module's next entry for the operator. Set one function. */
typedef struct {
    const occ_schema *schema;
    int since;
    /* Gives every output a value, from formulas, assignments, kernels or other nodes. */
    void (*define)(occ_node *node);
    /* One element of the only output, from those of the broadcast inputs; NULL for one omitted. */
    occ_expr *(*elementwise)(occ_node *node, occ_expr *const in[]);
} occ_operator;

typedef struct occ_fusion occ_fusion; /* draft/fusion.h */
typedef struct occ_target occ_target; /* draft/target.h */

/* Each list ends with a zeroed entry, or is NULL. */
typedef struct {
    int abi_version;
    size_t size; /* of this struct */
    const occ_operator *operators;
    const occ_fusion *fusions;
    const occ_target *targets;
} occ_plugin;

/* The one symbol that a module exports. */
OCC_API const occ_plugin *onnxcc_plugin(void);

/* OCC_MODULE(.operators = ..., .fusions = ..., .targets = ...) */
#define OCC_MODULE(...)                                                                            \
    const occ_plugin *onnxcc_plugin(void) {                                                        \
        static const occ_plugin plugin = {OCC_ABI_VERSION, sizeof plugin, __VA_ARGS__};            \
        return &plugin;                                                                            \
    }

/* A module of operators alone: OCC_PLUGIN({.schema = &schema, .since = 1, .define = smooth}) */
#define OCC_PLUGIN(...)                                                                            \
    static const occ_operator occ_operators[] = {__VA_ARGS__, {0}};                                \
    OCC_MODULE(.operators = occ_operators)

#endif
