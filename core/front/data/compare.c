#include "front/data/compare.h"

#include <math.h>

#include "base/text.h"
#include "front/read/model_bytes.h"
#include "ir/scalar.h"

/* A sum's rounding errors go with its largest terms, and not with its result. */
#define SHARE_OF_LARGEST 1e-4
#define DEFAULT_RELATIVE 1e-3

/* Complex numbers as twice as many real ones. */
static tensor_data as_reals(tensor_data x) {
    if (is_complex(x.type)) {
        x.type = x.type == OCC_COMPLEX64 ? OCC_FLOAT : OCC_DOUBLE;
        x.count *= 2;
    }
    return x;
}

static scalar element_of(const tensor_data *x, size_t position) {
    if (!is_packed(x->type))
        return scalar_load(x->type, x->elements, position);
    int bits = occ_type_bits(x->type);
    int byte = (int)get_packed(x->elements, bits, position);
    if (!occ_is_float(x->type) && occ_is_signed(x->type) && byte >> (bits - 1))
        byte -= 1 << bits;
    return scalar_load(x->type, &(unsigned char){(unsigned char)byte}, 0);
}

static long double number_of(occ_type type, scalar x) {
    return occ_is_float(type)   ? x.real
           : type == OCC_UINT64 ? (long double)(uint64_t)x.integer
                                : (long double)x.integer;
}

tolerance tolerance_for(const tensor_info *output, const tensor_data *expected, tolerance given) {
    tensor_data x = as_reals(*expected);
    tolerance usual = {.absolute = output->scale != 0}; /* a code may be off by a step */
    for (size_t i = 0; occ_is_float(x.type) && i < x.count; i++) {
        double size = fabs(element_of(&x, i).real);
        usual.absolute =
            isfinite(size) ? fmax(usual.absolute, SHARE_OF_LARGEST * size) : usual.absolute;
    }
    if (occ_is_float(x.type)) {
        usual.absolute += 1e-7;
        usual.relative = x.type == OCC_BFLOAT16  ? 0x1p-6 /* two steps of each */
                         : x.type == OCC_FLOAT16 ? 0x1p-9
                                                 : DEFAULT_RELATIVE;
    }
    return (tolerance){given.absolute >= 0 ? given.absolute : usual.absolute,
                       given.relative >= 0 ? given.relative : usual.relative};
}

static double error_between(occ_type type, scalar got, scalar expected) {
    if (type == OCC_STRING)
        return strcmp(got.pointer, expected.pointer) ? INFINITY : 0;
    long double a = number_of(type, got), b = number_of(type, expected);
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isfinite(a) && isfinite(b) ? (double)fabsl(a - b) : INFINITY;
}

static const char *show_element(context *ctx, occ_type type, scalar x) {
    if (type == OCC_STRING)
        return format(ctx, "\"%s\"", printable(ctx, x.pointer));
    return format(ctx, occ_is_float(type) ? "%.8Lg" : "%.0Lf", number_of(type, x));
}

static const char *show_index(context *ctx, const tensor_data *x, size_t position) {
    const char *rest = "]";
    for (int axis = x->rank; axis-- > 0; position /= (size_t)x->dims[axis])
        rest = format(ctx, "%s%zu%s", axis ? "," : "", position % (size_t)x->dims[axis], rest);
    return format(ctx, "[%s", rest);
}

comparison compare_tensors(context *ctx, const tensor_data *got, const tensor_data *expected,
                           tolerance allowed) {
    const char *outlines[] = {show_outline(ctx, got), show_outline(ctx, expected)};
    if (strcmp(outlines[0], outlines[1]) != 0)
        return (comparison){INFINITY, got->count,
                            format(ctx, "it is %s, but %s is expected", outlines[0], outlines[1])};
    tensor_data ours = as_reals(*got), theirs = as_reals(*expected);
    comparison result = {0};
    for (size_t i = 0; i < ours.count; i++) {
        scalar a = element_of(&ours, i), b = element_of(&theirs, i);
        double error = error_between(ours.type, a, b);
        result.worst_error = fmax(result.worst_error, error);
        if (error == 0 ||
            (isfinite(error) &&
             error <= allowed.absolute + allowed.relative * fabsl(number_of(ours.type, b))))
            continue;
        if (result.wrong_count++ == 0)
            result.complaint =
                format(ctx, "element %s is %s, but %s is expected",
                       show_index(ctx, got, is_complex(got->type) ? i / 2 : i),
                       show_element(ctx, ours.type, a), show_element(ctx, ours.type, b));
    }
    return result;
}
