/* Computing and storing less: bands, single indices, states that grow, and shared tables. */
#ifndef ONNXCC_MEMORY_H
#define ONNXCC_MEMORY_H

#include <onnxcc/plugin.h>

/* 0, or while the model does not fit --max-ram, the bytes that a tensor should stay under. */
OCC_API int64_t occ_tensor_limit(const occ_node *node);

typedef struct occ_range {
    int64_t first, end;
} occ_range;

/* False unless `y` follows from `x` by formulas alone. Then `read` holds every index along `axis`
 * of `x` that `y` reads for the indices `wanted` along the same axis of its own. */
OCC_API bool occ_range_read(occ_value *y, occ_value *x, int axis, occ_range wanted,
                            occ_range *read);
/* Those indices of `y`, from a `part` of `x` that starts at `part_first` and holds that range. */
OCC_API occ_value *occ_formula_on_part(occ_node *node, occ_value *y, occ_value *x, int axis,
                                       occ_range wanted, occ_value *part, int64_t part_first);

/* In OCC_NARROW: the one index along `axis` at which `y` is read, or NULL. Its replacement may hold
 * anything at the others. */
OCC_API occ_expr *occ_only_index_read(const occ_value *y, int axis);

/* Whether `x` is an input that --state names, and that has no fixed shape. If the next state starts
 * with a plain copy of it, and is longer by a size that needs no data, that copy is not made. */
OCC_API bool occ_is_growing(const occ_value *x);
/* If `x` only picks and widens elements of such a state: gives the tensor that has its whole room,
 * and makes `at` the index in that. Else NULL. */
OCC_API occ_value *occ_state_behind(occ_value *x, occ_index *at);
/* Has that tensor stored as one of `shape`, with its element `at`, from occ_index_over, at `place`.
 * Gives the new tensor for a kernel to read, or NULL if another order has been asked for. What no
 * run has appended holds any bits. */
OCC_API occ_value *occ_arrange_state(occ_value *state, occ_index at, occ_shape shape,
                                     occ_index place);

/* Says that the element `original` of a constant equals `copy`, which reads what a kernel has
 * packed, for each `at` from occ_index_over. Lookups in a table with those elements then read the
 * copy. */
OCC_API void occ_offer_copy(occ_index at, occ_expr *original, occ_expr *copy);

/* Lets the call's one result lie over a dense operand that nothing needs later, if the result
 * starts at least `lead` bytes below it. `read` is from occ_reads, and its parameter is not
 * `restrict`. */
OCC_API occ_arg *occ_overwritable(occ_arg *read, int64_t lead);

#endif
