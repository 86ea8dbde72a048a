/* Tensors: reading them, and making new ones. A value never changes once its node is defined. */
#ifndef ONNXCC_VALUE_H
#define ONNXCC_VALUE_H

#include <onnxcc/expr.h>

OCC_API occ_type occ_type_of(const occ_value *x);
OCC_API int occ_rank(const occ_value *x);
OCC_API occ_shape occ_shape_of(const occ_value *x);
/* A negative axis counts from the end. */
OCC_API occ_expr *occ_dim(const occ_value *x, int axis);
OCC_API occ_expr *occ_count(const occ_value *x);
/* For messages: "'x' float[1,3,8,8]". */
OCC_API const char *occ_describe(const occ_value *x);
/* Whether the compiler can work out every element. */
OCC_API bool occ_is_constant(const occ_value *x);
/* The elements of a constant, aligned and row-major, or NULL. Narrow floats are their bits, and
 * types below a byte take a byte each. This evaluates the constant, so prefer formulas for weights.
 */
OCC_API const void *occ_constant_data(occ_value *x);

/* Reading -------------------------------------------------------------------------------------- */

OCC_API occ_expr *occ_load(occ_value *x, occ_index index);
/* The index into `shape` that NumPy's broadcasting pairs with `index`, which may have more axes. */
OCC_API occ_index occ_stretched(occ_shape shape, occ_index index);
OCC_API occ_expr *occ_load_broadcast(occ_value *x, occ_index index);
/* By row-major position. Small tensors that follow from constants and shapes give their elements as
 * constants or as expressions of dimensions; any other gives a load. */
OCC_API occ_expr *occ_element(occ_value *x, int64_t position);

/* Making --------------------------------------------------------------------------------------- */

/* The tensor whose element at `index`, which comes from occ_index_over, is `element`. The core
 * fuses, vectorises and folds it, and stores nothing for one that only moves elements about. */
OCC_API occ_value *occ_formula(occ_node *node, occ_index index, occ_expr *element);
/* A tensor to be filled by assignments or kernels before the node's definition ends. */
OCC_API occ_value *occ_tensor(occ_node *node, occ_type type, occ_shape shape);
/* y[at] = element, for each value of the variables in `loops`. Assignments run in the order they
 * are made, each in row-major order, and may load what has already been written to `y`. */
OCC_API void occ_assign(occ_node *node, occ_index loops, occ_value *y, occ_index at,
                        occ_expr *element);
/* Copies `data`, which is laid out as for occ_constant_data. The shape is fixed. */
OCC_API occ_value *occ_constant(occ_node *node, occ_type type, occ_shape shape, const void *data);
/* Rank 1, each element cast to `type`. */
OCC_API occ_value *occ_vector(occ_node *node, occ_type type, int count, occ_expr *const elements[]);
OCC_API occ_value *occ_fill(occ_node *node, occ_shape shape, occ_expr *element);
/* The same elements in row-major order; requires the same count. */
OCC_API occ_value *occ_reshaped(occ_node *node, occ_value *x, occ_shape shape);
/* Axis i of the result is axis order[i] of `x`. */
OCC_API occ_value *occ_transposed(occ_node *node, occ_value *x, const int order[]);
/* Each element through occ_cast; NULL stays NULL. */
OCC_API occ_value *occ_converted(occ_node *node, occ_value *x, occ_type type);

/* Sizes that depend on data -------------------------------------------------------------------- */

/* Any size may load data; the core then works it out at run time. It finds the size's bound where
 * the expression shows one, and otherwise gives the caller a capacity to set. This states a bound
 * that it cannot see, and returns the size to use. */
OCC_API occ_expr *occ_bounded(occ_node *node, occ_expr *size, occ_expr *bound);
/* The product of sizes, which the run first checks for overflow if any of them comes from data. */
OCC_API occ_expr *occ_checked_product(occ_node *node, occ_shape sizes);

#endif
