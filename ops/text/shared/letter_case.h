/* The cases of letters, by the C library's table of Unicode. */
#ifndef ONNXCC_OPS_LETTER_CASE_H
#define ONNXCC_OPS_LETTER_CASE_H

#include <onnxcc/plugin.h>

/* No later character has a case. Turkish pairs the two others with i and I. */
enum { LAST_LETTER = 0x1FFFF, DOTTED_CAPITAL_I = 0x130, DOTLESS_SMALL_I = 0x131 };

typedef enum { UNCHANGED, LOWER, UPPER } letter_case;

/* Each character up to LAST_LETTER, in LOWER or UPPER case. */
int32_t *letters_in_case(occ_node *node, letter_case wanted);

#endif
