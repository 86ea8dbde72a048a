#include "base/types.h"

#include <strings.h>

static const type_facts facts[] = {
    [OCC_NO_TYPE] = {"undefined", KIND_OTHER, 0, "void", "void"},
    [OCC_FLOAT] = {"float", KIND_FLOAT, 32, "float", "float"},
    [OCC_UINT8] = {"uint8", KIND_UNSIGNED, 8, "uint8_t", "uint8_t"},
    [OCC_INT8] = {"int8", KIND_SIGNED, 8, "int8_t", "int8_t"},
    [OCC_UINT16] = {"uint16", KIND_UNSIGNED, 16, "uint16_t", "uint16_t"},
    [OCC_INT16] = {"int16", KIND_SIGNED, 16, "int16_t", "int16_t"},
    [OCC_INT32] = {"int32", KIND_SIGNED, 32, "int32_t", "int32_t"},
    [OCC_INT64] = {"int64", KIND_SIGNED, 64, "int64_t", "int64_t"},
    [OCC_STRING] = {"string", KIND_OTHER, 8 * sizeof(char *), "occ_text", "occ_text"},
    [OCC_BOOL] = {"bool", KIND_BOOL, 8, "bool", "bool"},
    [OCC_FLOAT16] = {"float16", KIND_FLOAT, 16, "uint16_t", "float"},
    [OCC_DOUBLE] = {"double", KIND_FLOAT, 64, "double", "double"},
    [OCC_UINT32] = {"uint32", KIND_UNSIGNED, 32, "uint32_t", "uint32_t"},
    [OCC_UINT64] = {"uint64", KIND_UNSIGNED, 64, "uint64_t", "uint64_t"},
    [OCC_COMPLEX64] = {"complex64", KIND_OTHER, 64, "occ_complex64", "occ_complex64"},
    [OCC_COMPLEX128] = {"complex128", KIND_OTHER, 128, "occ_complex128", "occ_complex128"},
    [OCC_BFLOAT16] = {"bfloat16", KIND_FLOAT, 16, "uint16_t", "float"},
    [OCC_FLOAT8E4M3FN] = {"float8e4m3fn", KIND_FLOAT, 8, "uint8_t", "float"},
    [OCC_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", KIND_FLOAT, 8, "uint8_t", "float"},
    [OCC_FLOAT8E5M2] = {"float8e5m2", KIND_FLOAT, 8, "uint8_t", "float"},
    [OCC_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", KIND_FLOAT, 8, "uint8_t", "float"},
    [OCC_UINT4] = {"uint4", KIND_UNSIGNED, 4, "uint8_t", "uint8_t"},
    [OCC_INT4] = {"int4", KIND_SIGNED, 4, "int8_t", "int8_t"},
    [OCC_FLOAT4E2M1] = {"float4e2m1", KIND_FLOAT, 4, "uint8_t", "float"},
    [OCC_FLOAT8E8M0] = {"float8e8m0", KIND_FLOAT, 8, "uint8_t", "float"},
    [OCC_UINT2] = {"uint2", KIND_UNSIGNED, 2, "uint8_t", "uint8_t"},
    [OCC_INT2] = {"int2", KIND_SIGNED, 2, "int8_t", "int8_t"},
    [OCC_FLOAT6E2M3] = {"float6e2m3", KIND_FLOAT, 6, "uint8_t", "float"},
    [OCC_FLOAT6E3M2] = {"float6e3m2", KIND_FLOAT, 6, "uint8_t", "float"},
    [OCC_SIZE] = {"size", KIND_SIGNED, 64, "ptrdiff_t", "ptrdiff_t"},
};

bool is_tensor_type(int64_t number) {
    return number > OCC_NO_TYPE && number <= OCC_LAST_TENSOR_TYPE;
}

const type_facts *facts_of(occ_type type) {
    return &facts[is_tensor_type(type) || type == OCC_SIZE ? type : OCC_NO_TYPE];
}

size_t element_bytes(occ_type type) {
    return (size_t)(facts_of(type)->bits + 7) / 8;
}

size_t packed_bytes(occ_type type, size_t count) {
    size_t bits = (size_t)facts_of(type)->bits;
    return count / 8 * bits + (count % 8 * bits + 7) / 8;
}

bool is_complex(occ_type type) {
    return type == OCC_COMPLEX64 || type == OCC_COMPLEX128;
}

bool is_packed(occ_type type) {
    return facts_of(type)->bits < 8;
}

bool is_narrow_float(occ_type type) {
    return occ_is_float(type) && facts_of(type)->bits < 32;
}

const char *occ_type_name(occ_type type) {
    return facts_of(type)->name;
}

occ_type occ_type_named(const char *name) {
    for (occ_type type = OCC_FLOAT; type <= OCC_LAST_TENSOR_TYPE; type++)
        if (!strcasecmp(facts[type].name, name))
            return type;
    return OCC_NO_TYPE;
}

int occ_type_bits(occ_type type) {
    return facts_of(type)->bits;
}

bool occ_is_float(occ_type type) {
    return facts_of(type)->kind == KIND_FLOAT;
}

bool occ_is_integer(occ_type type) {
    return facts_of(type)->kind == KIND_SIGNED || facts_of(type)->kind == KIND_UNSIGNED;
}

bool occ_is_signed(occ_type type) {
    return facts_of(type)->kind == KIND_SIGNED || occ_is_float(type);
}
