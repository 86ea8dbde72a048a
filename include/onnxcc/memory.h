/* Trading time for RAM. */
#ifndef ONNXCC_MEMORY_H
#define ONNXCC_MEMORY_H

#include <onnxcc/plugin.h>

/* 0, or while the model does not fit --max-ram, the bytes that a tensor should stay under. */
OCC_API int64_t occ_tensor_limit(const occ_node *node);
/* Lets the call's one result lie over a dense operand that nothing needs later, if the result
 * starts at least `lead` bytes below it. `read` is from occ_reads, and its parameter is not
 * `restrict`. */
OCC_API occ_arg *occ_overwritable(occ_arg *read, int64_t lead);

#endif
