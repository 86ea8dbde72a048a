/* Unsigned codes of 2, 4 or 8 bits, which fill each byte of the last axis from its low bits up. */
#ifndef MICROSOFT_CODES_H
#define MICROSOFT_CODES_H

#include "operands.h"

/* The attribute that gives their width. */
int bits_in(occ_node *node, const char *attribute);
occ_expr *bytes_for(occ_node *node, occ_expr *codes, int bits);
occ_expr *code_at(occ_node *node, occ_value *bytes, int bits, occ_index at);
/* The zero point where a node has none. */
occ_expr *middle_code(occ_node *node, int bits);
/* As a float. */
occ_expr *decoded(occ_expr *code, occ_expr *zero, occ_expr *scale);

#endif
