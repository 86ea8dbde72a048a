/* Numbers to and from decimal text, whatever the locale. */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { OCC_NUMERAL_BYTES = 24, OCC_NUMERAL_DIGITS = 8 };

/* In two steps, so that the power stays finite where long double is only a double. */
static long double occ_times_ten_to(long double x, int exponent) {
    const int size = exponent < 0 ? -exponent : exponent, first = size > 300 ? 300 : size;
    const long double most = powl(10, first), rest = powl(10, size - first);
    return x == 0 ? x : exponent < 0 ? x / most / rest : x * most * rest;
}

/* Writes at least `least` digits, with a point before the last `decimals`. */
static char *occ_write_digits(char *text, uint64_t number, int least, int decimals) {
    char digits[OCC_NUMERAL_BYTES];
    int count = 0;
    for (; number > 0 || count < least; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    while (count > 0) {
        if (count == decimals)
            *text++ = '.';
        *text++ = digits[--count];
    }
    *text = 0;
    return text;
}

/* As "%.8g" does, for a positive finite number. */
static void occ_write_real(char *text, double x) {
    int exponent = (int)floor(log10(x));
    uint64_t digits = (uint64_t)rintl(occ_times_ten_to(x, OCC_NUMERAL_DIGITS - 1 - exponent));
    if (digits >= 100000000)
        digits /= 10, exponent++;
    const bool is_plain = exponent >= -4 && exponent < OCC_NUMERAL_DIGITS;
    int decimals = OCC_NUMERAL_DIGITS - 1 - (is_plain ? exponent : 0);
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    text = occ_write_digits(text, digits, decimals + 1, decimals);
    if (!is_plain) {
        *text++ = 'e';
        *text++ = exponent < 0 ? '-' : '+';
        occ_write_digits(text, (uint64_t)(exponent < 0 ? -exponent : exponent), 2, 0);
    }
}

/* From whichever of the three lists is not NULL. */
static void occ_write_numbers(const char **y, uint8_t *room, const double *reals,
                              const int64_t *integers, const uint64_t *naturals, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++) {
        char *text = (char *)room + i * OCC_NUMERAL_BYTES;
        const bool is_negative =
            reals ? signbit(reals[i]) && !isnan(reals[i]) : integers && integers[i] < 0;
        y[i] = text;
        if (is_negative)
            *text++ = '-';
        if (!reals) {
            const uint64_t bits = integers ? (uint64_t)integers[i] : naturals[i];
            occ_write_digits(text, is_negative ? 0 - bits : bits, 1, 0);
        } else if (!isfinite(reals[i]))
            memcpy(text, isnan(reals[i]) ? "NaN" : "INF", 4);
        else if (reals[i] == 0)
            memcpy(text, "0", 2);
        else
            occ_write_real(text, fabs(reals[i]));
    }
}

static bool occ_is_word(const char *text, const char *lower) {
    for (; *lower; text++, lower++)
        if ((*text | 0x20) != *lower)
            return false;
    return text[strspn(text, " \t\r\n")] == 0;
}

/* Reads digits * 10^exponent, and says whether that was all of the text. */
static bool occ_read_decimal(const char *text, uint64_t *digits, int *exponent) {
    const int far = 5000;
    bool has_digit = false, has_point = false, is_full = false;
    int64_t scale = 0, power = 0;
    for (; (*text >= '0' && *text <= '9') || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        const uint64_t digit = (uint64_t)(*text - '0');
        is_full = is_full || *digits > (UINT64_MAX - digit) / 10;
        *digits = is_full ? *digits : *digits * 10 + digit;
        scale += (int)is_full - (int)has_point;
        has_digit = true;
    }
    if ((*text | 0x20) == 'e') {
        const int sign = *++text == '-' ? -1 : 1;
        text += *text == '-' || *text == '+';
        has_digit = has_digit && *text >= '0' && *text <= '9';
        for (; *text >= '0' && *text <= '9'; text++)
            power = power < INT32_MAX ? power * 10 + (*text - '0') : power;
        scale += sign * power;
    }
    *exponent = scale < -far ? -far : scale > far ? far : (int)scale;
    return has_digit && occ_is_word(text, "");
}

/* Into whichever is not NULL. An integer is truncated, and wraps. */
static bool occ_read_number(double *real, uint64_t *integer, const char *text) {
    text += strspn(text, " \t\r\n");
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    uint64_t digits = 0;
    int exponent = 0;
    const bool is_decimal = occ_read_decimal(text, &digits, &exponent);
    if (!real) {
        for (; exponent != 0 && digits != 0; exponent += exponent < 0 ? 1 : -1)
            digits = exponent < 0 ? digits / 10 : digits * 10;
        *integer = is_negative ? 0 - digits : digits;
        return is_decimal;
    }
    const bool is_infinite = occ_is_word(text, "inf") || occ_is_word(text, "infinity");
    const double size = is_decimal    ? (double)occ_times_ten_to((long double)digits, exponent)
                        : is_infinite ? INFINITY
                                      : NAN;
    *real = is_negative ? -size : size;
    return is_decimal || is_infinite || occ_is_word(text, "nan");
}

static void occ_read_numbers(bool *are_numbers, double *reals, uint64_t *integers,
                             const char *const *x, ptrdiff_t count) {
    *are_numbers = true;
    for (ptrdiff_t i = 0; i < count; i++)
        *are_numbers &=
            occ_read_number(reals ? reals + i : NULL, reals ? NULL : integers + i, x[i]);
}
