/* Formulas only move complex numbers about, so arithmetic is done on their parts. */
#ifndef ONNXCC_KIT_PAIRS_H
#define ONNXCC_KIT_PAIRS_H

#include <onnxcc/plugin.h>

bool holds_complex(const occ_value *x);
/* With a new last axis for the real and imaginary parts; and back. */
occ_value *as_pairs(occ_node *node, occ_value *x);
occ_value *from_pairs(occ_node *node, occ_value *pairs);

typedef occ_value *linear_map(occ_node *node, occ_value *x, const void *settings);
/* `map` of a real tensor, or of each part of a complex one. */
occ_value *mapped_by_parts(occ_node *node, occ_value *x, linear_map *map, const void *settings);

#endif
