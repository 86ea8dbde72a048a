/* Constants as C writes them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emit/emitter.h"

/* With the fewest digits that give the same number back. */
static const char *real_literal(context *ctx, double number, bool is_single) {
    if (isnan(number))
        return signbit(number) ? "-NAN" : "NAN";
    if (isinf(number))
        return format(ctx, "%s%s", number < 0 ? "-" : "", is_single ? "INFINITY" : "HUGE_VAL");
    char digits[40];
    for (int precision = is_single ? 6 : 15;; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == number || precision == 17)
            break;
    }
    return format(ctx, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_single ? "f" : "");
}

static const char *complex_parts(context *ctx, occ_type type, const void *bytes) {
    occ_type part = type == OCC_COMPLEX64 ? OCC_FLOAT : OCC_DOUBLE;
    if (!bytes)
        return "{0, 0}";
    return format(ctx, "{%s, %s}", literal(ctx, part, scalar_load(part, bytes, 0)),
                  literal(ctx, part, scalar_load(part, bytes, 1)));
}

const char *literal(context *ctx, occ_type type, scalar value) {
    long long number = value.integer;
    if (occ_is_float(type))
        return real_literal(ctx, value.real, type != OCC_DOUBLE);
    if (is_complex(type))
        return format(ctx, "(%s)%s", facts_of(type)->stored,
                      complex_parts(ctx, type, value.pointer));
    if (type == OCC_SIZE && (number == LARGEST_DIM || number == -LARGEST_DIM))
        return number < 0 ? "-OCC_SIZE_LIMIT" : "OCC_SIZE_LIMIT";
    switch (type) {
    case OCC_STRING: return string_literal(ctx, value.pointer ? value.pointer : "");
    case OCC_BOOL: return number ? "true" : "false";
    case OCC_UINT64: return format(ctx, "UINT64_C(%llu)", (unsigned long long)number);
    case OCC_UINT32: return format(ctx, "%lldu", number);
    case OCC_INT32: return number == INT32_MIN ? "INT32_MIN" : format(ctx, "%lld", number);
    default: return number == INT64_MIN ? "INT64_MIN" : format(ctx, "%lld", number);
    }
}

const char *stored_literal(context *ctx, occ_type type, scalar value) {
    if (is_complex(type))
        return complex_parts(ctx, type, value.pointer);
    if (is_narrow_float(type))
        return format(ctx, "0x%llx", (unsigned long long)scalar_bits(type, value));
    return literal(ctx, type, value);
}
