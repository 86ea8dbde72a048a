/* The node being defined: its operands, attributes and results, and how to refuse it.
 *
 * Memory belongs to the compilation, so a plugin frees nothing. A refusal does not return: it
 * leaves the plugin's function by longjmp, or in C++ by an exception, and so can any call here that
 * is given something wrong.
 */
#ifndef ONNXCC_NODE_H
#define ONNXCC_NODE_H

#include <onnxcc/value.h>

OCC_API const char *occ_op_type(const occ_node *node);
/* The opset that the model imports for the node's domain. */
OCC_API int occ_opset(const occ_node *node);
/* A number that no other call gives for this model, and that is the same in each compilation. */
OCC_API uint32_t occ_fresh_number(occ_node *node);
/* A uint64 that the caller gives, and that each run advances. Asking adds `seed` to NAME_dims. */
OCC_API occ_expr *occ_run_seed(occ_node *node);
OCC_API int occ_input_count(const occ_node *node);
/* NULL for an optional input that is omitted. */
OCC_API occ_value *occ_input(const occ_node *node, int position);
OCC_API int occ_output_count(const occ_node *node);
OCC_API bool occ_wants_output(const occ_node *node, int position);
/* Does nothing for an output that the node omits. Work that no output needs costs nothing. */
OCC_API void occ_set_output(occ_node *node, int position, occ_value *y);

/* Attributes ----------------------------------------------------------------------------------- */

typedef struct {
    int count;
    const int64_t *at;
} occ_ints;

typedef struct {
    int count;
    const float *at;
} occ_floats;

typedef struct {
    int count;
    const char *const *at;
} occ_strings;

/* The core has checked names and kinds against the signature, and filled in its defaults. */
OCC_API bool occ_has_attr(const occ_node *node, const char *name);
/* These refuse the node if the attribute is absent. */
OCC_API int64_t occ_attr_int(occ_node *node, const char *name);
OCC_API double occ_attr_float(occ_node *node, const char *name);
OCC_API const char *occ_attr_string(occ_node *node, const char *name);
OCC_API occ_graph *occ_attr_graph(occ_node *node, const char *name);
/* An int that names an element type. */
OCC_API occ_type occ_attr_type(occ_node *node, const char *name);
/* The position of a string among "first|second|third"; 0 if absent, and refuses any other. */
OCC_API int occ_attr_choice(occ_node *node, const char *name, const char *choices);
OCC_API int64_t occ_attr_int_or(occ_node *node, const char *name, int64_t fallback);
OCC_API double occ_attr_float_or(occ_node *node, const char *name, double fallback);
/* These are empty if the attribute is absent. */
OCC_API occ_ints occ_attr_ints(occ_node *node, const char *name);
OCC_API occ_floats occ_attr_floats(occ_node *node, const char *name);
OCC_API occ_strings occ_attr_strings(occ_node *node, const char *name);
/* A tensor, number, string or list as a constant; NULL if absent. */
OCC_API occ_value *occ_attr_constant(occ_node *node, const char *name);

/* Rules ---------------------------------------------------------------------------------------- */

/* State the rule and the values found; the core adds the node's name, operator and opset. */
OCC_API OCC_NORETURN void occ_refuse(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);
/* Leaves the node to the next implementation, if there is one. */
OCC_API OCC_NORETURN void occ_decline(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);
OCC_API void occ_warn(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);
/* Refuses the node if `condition` never holds. If that depends on run-time sizes or data, the
 * generated code checks it. The message is only formatted for a refusal. */
#define occ_require(node, condition, ...)                                                          \
    (occ_can_hold(node, condition) ? (void)0 : occ_refuse(node, __VA_ARGS__))
OCC_API bool occ_can_hold(occ_node *node, occ_expr *condition);
/* For a condition on sizes that decides a rank. It is taken to hold unless the rest of the model
 * only works if it does not. This says which, and the generated code checks that. */
OCC_API bool occ_assume(occ_node *node, occ_expr *condition);
/* Requires two sizes to be equal, and gives the simpler one. */
#define occ_same(node, a, b, ...)                                                                  \
    (occ_require(node, occ_equal(a, b), __VA_ARGS__), occ_simpler(a, b))
OCC_API occ_expr *occ_simpler(occ_expr *a, occ_expr *b);

/* An axis in -rank..rank-1 as 0..rank-1; `what` names it in the refusal of any other. */
OCC_API int occ_axis(occ_node *node, const char *what, int64_t axis, int rank);
/* The number of elements, which must be fixed: for operands that decide a rank. */
OCC_API int occ_length(occ_node *node, const occ_value *x);
/* The only element of a tensor of any rank. */
OCC_API occ_expr *occ_scalar(occ_node *node, occ_value *x);
/* The shape that NumPy's rules give, for a node's operands and for plain shapes. NULLs are skipped.
 */
OCC_API occ_shape occ_broadcast(occ_node *node, int count, occ_value *const operands[]);
OCC_API occ_shape occ_broadcast_shapes(occ_node *node, occ_shape a, occ_shape b);
/* Requires that `x` stretches to `shape` and no further. */
OCC_API void occ_require_broadcast(occ_node *node, occ_value *x, occ_shape shape);

/* Building other nodes ------------------------------------------------------------------------- */

/* Defines another node now and gives its first output. `op` is "Relu", "com.acme::Smooth" or
 * "Transpose<perm = [1, 0]>". A NULL input is an omitted one. */
#define occ_build(node, op, opset, ...)                                                            \
    occ_output(occ_build_node(node, op, opset, 1, OCC_LIST(occ_value *, __VA_ARGS__)), 0)
OCC_API occ_node *occ_build_node(occ_node *node, const char *op, int opset, int output_count,
                                 int input_count, occ_value *const inputs[]);
/* The same for an operator of opset 1 that takes a struct in place of attributes, as those in
 * kit/layers.h do. Reading gives zeros for members that the builder's struct did not yet have. */
OCC_API occ_value *occ_build_described(occ_node *node, const char *op, const void *description,
                                       size_t size, int input_count, occ_value *const inputs[]);
OCC_API void occ_read_description(const occ_node *node, void *description, size_t size);
OCC_API occ_value *occ_output(const occ_node *node, int position);

/* Memory and text ------------------------------------------------------------------------------ */

/* Zeroed. */
OCC_API void *occ_allocate(occ_node *node, size_t count, size_t size);
OCC_API const char *occ_format(occ_node *node, const char *format, ...) OCC_PRINTF(2, 3);
/* "1 value", "2 values" */
OCC_API const char *occ_plural(occ_node *node, int64_t count, const char *one, const char *many);
/* "[1,3,batch]" */
OCC_API const char *occ_show_shape(occ_node *node, occ_shape shape);

#endif
