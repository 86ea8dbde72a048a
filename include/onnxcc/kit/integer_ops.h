/* The operators that quantised models are rewritten into, for targets that bring them kernels.
 * plugins/integer defines them, and docs/quantisation.md describes them. */
#ifndef ONNXCC_KIT_INTEGER_OPS_H
#define ONNXCC_KIT_INTEGER_OPS_H

#include <onnxcc/plugin.h>

/* Each gives codes of the type `to`: clamp(round(real) + y_zero, low, high), where `real` counts
 * the result's steps. A kernel may miss that by one step. All but the codes are constants. */

/* real = (sum((x - x_zero) * (w - w_zero)) + bias) * factors, over the windows that Conv's
 * attributes give. The sum and the bias together fit an int32. A dense layer is a 1x1 window over
 * an image with a pixel for each row. */
#define INTEGER_CONV "onnxcc::IntegerConv"
enum {
    INTEGER_CONV_X,
    INTEGER_CONV_W,       /* int8 */
    INTEGER_CONV_BIAS,    /* int32[filters] */
    INTEGER_CONV_FACTORS, /* float[filters], each above 0 and below 256 */
    INTEGER_CONV_W_ZERO   /* int8[filters]; omitted if all are 0 */
};

/* real = (a - a_zero) * a_factor + (b - b_zero) * b_factor, with broadcasting. The factors may be
 * negative, and their magnitudes add up to less than 2048. */
#define INTEGER_ADD "onnxcc::IntegerAdd"

/* real = mean(x - x_zero) * factor, over the windows that AveragePool's attributes give. The factor
 * is above 0 and below 4096. */
#define INTEGER_AVERAGE_POOL "onnxcc::IntegerAveragePool"

/* The most bits of fraction with which IntegerAdd's sum fits 30 bits. */
int shift_for_sum(double a_factor, double b_factor);

/* A factor as multiplier / 2^shift, where the multiplier is from 2^30 to 2^31 - 1, or else the
 * shift is 62. */
typedef struct {
    int32_t multiplier;
    int shift;
} fixed_point;
fixed_point fixed_point_of(double factor);
/* int8 codes as they are, and uint8 ones less 128. */
occ_value *signed_codes(occ_node *node, occ_value *codes);

#endif
