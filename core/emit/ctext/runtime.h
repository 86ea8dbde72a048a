/* The helpers that generated code may call: core/ir/runtime/ and onnxcc/epilogue.h, as text. */
#ifndef ONNXCC_CTEXT_RUNTIME_H
#define ONNXCC_CTEXT_RUNTIME_H

#include <onnxcc/kernel.h>

/* Ends with NULL. */
extern const occ_source *const runtime_sources[];
/* The names of the statuses, for kernels. */
extern const occ_source *const status_sources[];

#endif
