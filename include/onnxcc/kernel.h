/* Kernels: ordinary C99 functions that the core copies into its output and calls.
 *
 * `onnxcc_add_plugin(... KERNELS x_kernel.c)` writes x_kernel.h, which has an occ_kernel named
 * F_kernel for each static function F. Only the definitions that a call reaches are copied. When
 * all that a call reads is constant, the core makes it at compile time instead.
 *
 * A file's `#include <...>` lines are copied with it. `#pragma onnxcc library NAME` says that it
 * needs -lNAME, which the generated header then names. List such a file under TEXT_KERNELS to build
 * the plugin without the library.
 */
#ifndef ONNXCC_KERNEL_H
#define ONNXCC_KERNEL_H

#include <onnxcc/node.h>

typedef struct {
    const char *name;
    const char *text;
} occ_source;

/* An argument or a result, on its way to or from a kernel at compile time. */
typedef union {
    void *pointer;
    double real;
    int64_t integer;
} occ_word;

typedef struct {
    size_t size; /* of this struct */
    const char *function;
    const occ_source *const *sources; /* its file, after those that it includes; ends with NULL */
    const char *result;               /* C types, spelled as "void", "int", "const float *" */
    const char *const *parameters;    /* ends with NULL */
    occ_word (*invoke)(const occ_word arguments[]); /* NULL if it cannot run in the compiler */
} occ_kernel;

typedef struct occ_arg occ_arg;

/* A pointer to dense, row-major elements. A NULL value passes NULL. */
OCC_API occ_arg *occ_reads(occ_value *x);
OCC_API occ_arg *occ_writes(occ_value *y);
/* The same for a tensor from occ_constant, if the kernel reads it only through OCC_WEIGHT (see
 * weights.h). Then --program-memory leaves it in flash. */
OCC_API occ_arg *occ_reads_weights(occ_value *x);
/* The first two, from an element on. Axes that `at` leaves out start at 0. */
OCC_API occ_arg *occ_reads_at(occ_value *x, occ_index at);
OCC_API occ_arg *occ_writes_at(occ_value *y, occ_index at);
/* The same in any layout, so that a transposed or sliced operand is not copied. Pass the kernel
 * occ_stride, in elements, for each axis that it walks. occ_reads_rows keeps the last one at 1. */
OCC_API occ_arg *occ_reads_strided(occ_value *x, occ_index at);
OCC_API occ_arg *occ_reads_rows(occ_value *x, occ_index at);
OCC_API occ_expr *occ_stride(occ_value *x, int axis);
/* Workspace for the length of one call, aligned to 64 bytes where the target has vectors. */
OCC_API occ_arg *occ_scratch(occ_node *node, occ_type type, occ_expr *count);

/* A number, converted to the parameter's type. */
OCC_API occ_arg *occ_pass(occ_expr *x);
/* A `const ptrdiff_t *`. */
OCC_API occ_arg *occ_pass_sizes(occ_node *node, occ_shape sizes);

/* A pointer to a struct of the kernel's whose members are ptrdiff_t or float:
 * occ_pass_struct(node, window, OCC_MEMBER(window, rows, n), ...). Members left out are 0. */
typedef struct {
    const char *name;
    size_t offset;
    occ_expr *value;
} occ_member;
#define OCC_MEMBER(type, name, value) OCC_LITERAL(occ_member, #name, offsetof(type, name), value)
#define occ_pass_struct(node, type, ...)                                                           \
    occ_pass_members(node, #type, sizeof(type), OCC_LIST(occ_member, __VA_ARGS__),                 \
                     sizeof(occ_member))
OCC_API occ_arg *occ_pass_members(occ_node *node, const char *type, size_t size, int count,
                                  const occ_member members[], size_t member_size);

/* A `const void *const *` and a `void *const *`, for any number of dense tensors; NULL for none.
 * The call is never made at compile time. */
OCC_API occ_arg *occ_reads_each(occ_node *node, int count, occ_value *const values[]);
OCC_API occ_arg *occ_writes_each(occ_node *node, int count, occ_value *const values[]);

/* A pointer to a static struct of the kernel's, for what it sets up once and keeps from run to run,
 * such as a device's handle. The struct starts as zeros. Runs on several threads share it, so the
 * kernel must lock it. NAME_release passes it to the kernel `release`, and zeroes it again. Pass
 * one result to several calls if they are to share the struct. None is made at compile time. */
#define occ_pass_kept(node, type, release) occ_pass_kept_struct(node, #type, release)
OCC_API occ_arg *occ_pass_kept_struct(occ_node *node, const char *type, const occ_kernel *release);

/* A `const occ_epilogue *` (see epilogue.h) for the float tensor `y`, seen as rows of `columns`
 * elements. The core puts into it the element-wise work that follows, or passes NULL. */
OCC_API occ_arg *occ_pass_epilogue(occ_value *y, occ_expr *columns);

/* Calls a kernel that returns void, or an occ_status as an int. occ_call_over calls it for each
 * value of the variables in `loops`, which its arguments may use. */
#define occ_call(node, kernel, ...) occ_call_over(node, OCC_NO_AXES, kernel, __VA_ARGS__)
#define occ_call_over(node, loops, kernel, ...)                                                    \
    occ_call_with(node, loops, kernel, OCC_LIST(occ_arg *, __VA_ARGS__))
OCC_API void occ_call_with(occ_node *node, occ_index loops, const occ_kernel *kernel, int count,
                           occ_arg *const arguments[]);

/* A pure function of numbers and strings, as part of an expression of type `type`. */
#define occ_apply(kernel, type, ...) occ_apply_to(kernel, type, OCC_LIST(occ_expr *, __VA_ARGS__))
OCC_API occ_expr *occ_apply_to(const occ_kernel *kernel, occ_type type, int count,
                               occ_expr *const operands[]);

#endif
