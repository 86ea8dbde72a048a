/* Trading time for RAM. */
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

/* Lets the call's one result lie over a dense operand that nothing needs later, if the result
 * starts at least `lead` bytes below it. `read` is from occ_reads, and its parameter is not
 * `restrict`. */
OCC_API occ_arg *occ_overwritable(occ_arg *read, int64_t lead);

#endif
