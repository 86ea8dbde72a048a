/* The integer arithmetic that layers of codes and their kernels share. */
#ifndef ONNXCC_KIT_INTEGER_OPS_H
#define ONNXCC_KIT_INTEGER_OPS_H

#include <onnxcc/plugin.h>

/* The most bits of fraction with which a sum of two codes fits 30 bits. */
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
