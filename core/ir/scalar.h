/* Arithmetic on single elements at compile time, with the results that generated code gives. */
#ifndef ONNXCC_SCALAR_H
#define ONNXCC_SCALAR_H

#include <onnxcc/expr.h>

#include "base/types.h"

typedef union {
    int64_t integer;     /* also bool, and the bits of a uint64 */
    double real;         /* already rounded to float, unless the type is double */
    const void *pointer; /* a string, or a complex number's bytes with NULL for 0 */
} scalar;

typedef struct {
    const char *name;   /* of its <math.h> and vector functions */
    const char *symbol; /* its C operator, or NULL */
    int cost;           /* roughly, in additions */
    double (*on_double)(double);
    float (*on_float)(float);
} op_facts;

const op_facts *facts_of_op(occ_op op);
static inline bool is_comparison(occ_op op) {
    return op >= OCC_EQUAL;
}

/* The range of a bool or integer type. A uint64's does not fit, and is given as an int64's. */
int64_t least_of(occ_type type);
int64_t greatest_of(occ_type type);

/* `type` is that of the operands. */
scalar scalar_unary(occ_op op, occ_type type, scalar x);
scalar scalar_binary(occ_op op, occ_type type, scalar a, scalar b);
scalar scalar_cast(scalar x, occ_type from, occ_type to);
scalar scalar_bitcast(scalar x, occ_type from, occ_type to);

/* `elements` need not be aligned. */
scalar scalar_load(occ_type type, const void *elements, size_t position);
void scalar_store(occ_type type, void *elements, size_t position, scalar x);
/* As stored, for numeric types. */
uint64_t scalar_bits(occ_type type, scalar x);

#endif
