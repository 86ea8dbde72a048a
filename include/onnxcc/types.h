/* Element types, and the opaque handles that the rest of the API passes around. */
#ifndef ONNXCC_TYPES_H
#define ONNXCC_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <onnxcc/status.h>

/* OCC_LIST turns macro arguments into the two parameters `count, array`. A member marked
 * OCC_OR_ZERO may be left out of an initialiser. */
#ifdef __cplusplus
extern "C++" {
#include <initializer_list>
template <typename T> using occ_array = T[];
}
#define OCC_API extern "C" __attribute__((visibility("default")))
#define OCC_LITERAL(type, ...) (type{__VA_ARGS__})
#define OCC_LIST(type, ...)                                                                        \
    static_cast<int>(sizeof(occ_array<type>{__VA_ARGS__}) / sizeof(type)),                         \
        std::initializer_list<type>{__VA_ARGS__}.begin()
#define OCC_OR_ZERO = {}
#else
#define OCC_API extern __attribute__((visibility("default")))
#define OCC_LITERAL(type, ...) ((type){__VA_ARGS__})
#define OCC_LIST(type, ...)                                                                        \
    (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), ((type[]){__VA_ARGS__})
#define OCC_OR_ZERO
#endif
#define OCC_NORETURN __attribute__((noreturn))
#define OCC_PRINTF(string, first) __attribute__((format(printf, string, first)))

enum { OCC_MAX_RANK = 16 };

typedef struct occ_node occ_node;   /* one use of an operator */
typedef struct occ_value occ_value; /* a tensor */
typedef struct occ_expr occ_expr;   /* a size, an index or an element */
typedef struct occ_graph occ_graph; /* a subgraph attribute */

/* Numbered as in ONNX's TensorProto.DataType. */
typedef enum {
    OCC_NO_TYPE = 0,
    OCC_FLOAT = 1,
    OCC_UINT8 = 2,
    OCC_INT8 = 3,
    OCC_UINT16 = 4,
    OCC_INT16 = 5,
    OCC_INT32 = 6,
    OCC_INT64 = 7,
    OCC_STRING = 8,
    OCC_BOOL = 9,
    OCC_FLOAT16 = 10,
    OCC_DOUBLE = 11,
    OCC_UINT32 = 12,
    OCC_UINT64 = 13,
    OCC_COMPLEX64 = 14,
    OCC_COMPLEX128 = 15,
    OCC_BFLOAT16 = 16,
    OCC_FLOAT8E4M3FN = 17,
    OCC_FLOAT8E4M3FNUZ = 18,
    OCC_FLOAT8E5M2 = 19,
    OCC_FLOAT8E5M2FNUZ = 20,
    OCC_UINT4 = 21,
    OCC_INT4 = 22,
    OCC_FLOAT4E2M1 = 23,
    OCC_FLOAT8E8M0 = 24,
    OCC_UINT2 = 25,
    OCC_INT2 = 26,
    OCC_FLOAT6E2M3 = 27,
    OCC_FLOAT6E3M2 = 28,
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
