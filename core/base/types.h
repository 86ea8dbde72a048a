/* The facts about each element type. */
#ifndef ONNXCC_BASE_TYPES_H
#define ONNXCC_BASE_TYPES_H

#include <onnxcc/types.h>

typedef enum { KIND_OTHER, KIND_BOOL, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT } type_kind;

typedef struct {
    const char *name;
    type_kind kind;
    int bits;
    const char *stored;   /* the C type of an element in memory */
    const char *computed; /* and in a variable */
} type_facts;

/* Whether a number from a file names a tensor's element type. */
bool is_tensor_type(int64_t number);
const type_facts *facts_of(occ_type type);
/* Of one element in the compiler and in the workspace, where nothing is packed. */
size_t element_bytes(occ_type type);
/* Of a tensor in a file or at the interface, where types below a byte are packed. */
size_t packed_bytes(occ_type type, size_t count);
bool is_complex(occ_type type);
/* Below a byte. */
bool is_packed(occ_type type);
/* A float that is stored in fewer than 32 bits, and computed as float. */
bool is_narrow_float(occ_type type);

#endif
