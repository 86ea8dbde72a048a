/* For Pack and Unpack: codes are the digits of groups, and groups lie end to end in words. */
#ifndef ONNXCC_OPS_CODES_H
#define ONNXCC_OPS_CODES_H

#include <onnxcc/plugin.h>

typedef struct {
    int axis;
    int64_t radix, group_size;
    int group_bits, word_bits;
    occ_value *powers; /* of the radix, as uint64: one for each digit of a group */
} code_layout;

code_layout code_layout_of(occ_node *node, occ_type word);
occ_expr *groups_holding(const code_layout *layout, occ_expr *codes);
occ_expr *words_holding(const code_layout *layout, occ_expr *codes);
/* Reads `x` along `axis` as one string of `from_bits`-wide fields, and gives the uint64 field
 * number `at` of the same string cut into fields of `to_bits`. Past the end, bits are 0. */
occ_expr *recut_field(occ_node *node, occ_value *x, occ_index at, int axis, int from_bits,
                      int to_bits);

#endif
