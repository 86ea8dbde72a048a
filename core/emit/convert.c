/* Casts as scalar C. */
#include "emit/printer.h"

static code plain_cast(printer *self, occ_type type, occ_expr *from) {
    return make_code(self, BINDS_UNARY, "(%s)%s", facts_of(type)->computed,
                     operand(self->ctx, scalar_code(self, from), BINDS_UNARY));
}

static code to_float(printer *self, occ_type type, occ_expr *from) {
    bool is_single = occ_is_float(from->type) && from->type != OCC_DOUBLE;
    if (!is_narrow_float(type))
        return is_single && type == OCC_FLOAT ? scalar_code(self, from)
                                              : plain_cast(self, type, from);
    const char *single =
        is_single ? scalar_text(self, from)
        : occ_type_bits(from->type) <= 16
            ? plain_cast(self, OCC_FLOAT, from).text
            : format(self->ctx, "occ_odd_float(%s)", plain_cast(self, OCC_DOUBLE, from).text);
    return make_code(self, BINDS_TIGHTEST, "occ_%1$s_value(occ_%1$s_bits(%2$s))",
                     occ_type_name(type), single);
}

/* C leaves a float that is out of range undefined, so the range is tested first. */
static code truncation(printer *self, occ_type type, occ_expr *from) {
    occ_type wide = occ_type_bits(type) < 32 ? OCC_INT32 : type == OCC_SIZE ? OCC_INT64 : type;
    occ_type real = from->type == OCC_DOUBLE ? OCC_DOUBLE : OCC_FLOAT;
    bool is_signed = occ_is_signed(wide);
    const char *x = simple_text(self, from), *c_type = facts_of(wide)->computed;
    const char *limits = upper_case(self->ctx, occ_type_name(wide));
    double beyond = (double)(UINT64_C(1) << (occ_type_bits(wide) - 1)) * (is_signed ? 1 : 2);
    const char *above = literal(self->ctx, real, (scalar){.real = beyond});
    if (!is_signed)
        return make_code(self, BINDS_CONDITIONAL, "%s >= %s ? %s_MAX : %s > 0 ? (%s)%s : 0", x,
                         above, limits, x, c_type, x);
    return make_code(self, BINDS_CONDITIONAL,
                     "%s >= %s ? %s_MAX : %s > -%s ? (%s)%s : %s < 0 ? %s_MIN : 0", x, above,
                     limits, x, above, c_type, x, x, limits);
}

static code to_size(printer *self, occ_expr *from) {
    if (from->type == OCC_FLOAT && !(from->flags & (HAS_INDEX | HAS_LOAD)))
        return make_code(self, BINDS_TIGHTEST, "occ_float_to_size(%s)", scalar_text(self, from));
    if (occ_is_float(from->type))
        return make_code(self, BINDS_TIGHTEST, "occ_to_size(%s)",
                         truncation(self, OCC_SIZE, from).text);
    if (from->low >= INT16_MIN / 4 && from->high <= INT16_MAX / 4)
        return plain_cast(self, OCC_SIZE, from);
    if (from->type != OCC_UINT64)
        return make_code(self, BINDS_TIGHTEST, "occ_to_size(%s)", scalar_text(self, from));
    const char *x = simple_text(self, from);
    return make_code(self, BINDS_TIGHTEST, "occ_to_size(%s > INT64_MAX ? INT64_MAX : (int64_t)%s)",
                     x, x);
}

code cast_code(printer *self, occ_expr *x) {
    occ_expr *from = x->operands[0];
    if (occ_is_float(x->type))
        return to_float(self, x->type, from);
    if (x->type == OCC_SIZE)
        return to_size(self, from);
    if (!occ_is_float(from->type))
        return wrapped_code(self, x->type, scalar_code(self, from));
    code whole = truncation(self, x->type, from);
    return occ_type_bits(x->type) < 32 ? wrapped_code(self, x->type, whole) : whole;
}

code bitcast_code(printer *self, occ_expr *x) {
    occ_expr *from = x->operands[0];
    code bits = {NULL, BINDS_TIGHTEST};
    if (is_narrow_float(from->type))
        bits.text = stored_text(self, from);
    else if (occ_is_float(from->type))
        bits = make_code(self, BINDS_TIGHTEST, "occ_%s_bits(%s)", occ_type_name(from->type),
                         scalar_text(self, from));
    else if (is_packed(from->type))
        bits = make_code(self, BINDS_BITWISE, "%s & %d",
                         operand(self->ctx, scalar_code(self, from), BINDS_UNARY),
                         (1 << occ_type_bits(from->type)) - 1);
    else
        bits = scalar_code(self, from);
    if (occ_is_float(x->type))
        return make_code(self, BINDS_TIGHTEST, "occ_%s_value(%s)", occ_type_name(x->type),
                         bits.text);
    return wrapped_code(self, x->type, bits);
}
