/* Element types, and the opaque handles that the rest of the API passes around. */
#ifndef ONNXCC_TYPES_H
#define ONNXCC_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <onnxcc/status.h>

#ifdef __cplusplus
#define OCC_API extern "C" __attribute__((visibility("default")))
#else
#define OCC_API extern __attribute__((visibility("default")))
#endif
#define OCC_NORETURN __attribute__((noreturn))
#define OCC_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* Turns macro arguments into the two parameters `count, array`. */
#define OCC_LIST(type, ...)                                                                        \
    (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), (type[]) {                                \
        __VA_ARGS__                                                                                \
    }

enum { OCC_MAX_RANK = 16 };

typedef struct occ_node occ_node;   /* one use of an operator */
typedef struct occ_value occ_value; /* a tensor */
typedef struct occ_expr occ_expr;   /* a size, an index or an element */
typedef struct occ_graph occ_graph; /* a subgraph attribute */

/* Numbered as in ONNX's TensorProto.DataType. */
typedef enum {
    OCC_NO_TYPE,
    OCC_FLOAT,
    OCC_UINT8,
    OCC_INT8,
    OCC_UINT16,
    OCC_INT16,
    OCC_INT32,
    OCC_INT64,
    OCC_STRING,
    OCC_BOOL,
    OCC_FLOAT16,
    OCC_DOUBLE,
    OCC_UINT32,
    OCC_UINT64,
    OCC_COMPLEX64,
    OCC_COMPLEX128,
    OCC_BFLOAT16,
    OCC_FLOAT8E4M3FN,
    OCC_FLOAT8E4M3FNUZ,
    OCC_FLOAT8E5M2,
    OCC_FLOAT8E5M2FNUZ,
    OCC_UINT4,
    OCC_INT4,
    OCC_FLOAT4E2M1,
    OCC_FLOAT8E8M0,
    OCC_UINT2,
    OCC_INT2,
    OCC_FLOAT6E2M3,
    OCC_FLOAT6E3M2,
    OCC_LAST_TENSOR_TYPE = OCC_FLOAT6E3M2,
    /* Dimensions and indices: a signed integer that never overflows, `ptrdiff_t` in C. */
    OCC_SIZE = 63
} occ_type;

/* As ONNX spells it: "float", "int64". */
OCC_API const char *occ_type_name(occ_type type);
/* In either case of letters; OCC_NO_TYPE for an unknown name. */
OCC_API occ_type occ_type_named(const char *name);
OCC_API int occ_type_bits(occ_type type);
OCC_API bool occ_is_float(occ_type type);
/* Not bool. */
OCC_API bool occ_is_integer(occ_type type);
OCC_API bool occ_is_signed(occ_type type);

#endif
