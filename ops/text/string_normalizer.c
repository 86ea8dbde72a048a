#include <locale.h>
#include <wctype.h>

#include <onnxcc/plugin.h>

#include "common/checks.h"
#include "common/lookup.h"
#include "common/search.h"
#include "common/text.h"
#include "schemas.h"
#include "text_kernel.h"

typedef enum { UNCHANGED, LOWER, UPPER } letter_case;

enum { LAST_LETTER = 0x1FFFF };

/* By the C library's table of Unicode, as ranges of characters that move by the same amount. */
static int find_case_ranges(occ_node *node, letter_case wanted, int32_t *starts, int32_t *shifts) {
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        occ_refuse(node, "changing the case of letters needs the locale C.UTF-8; install it");
    int count = 1;
    for (wint_t code = 1; code <= LAST_LETTER; code++) {
        int32_t shift =
            (int32_t)(wanted == LOWER ? towlower_l(code, unicode) : towupper_l(code, unicode)) -
            (int32_t)code;
        if (shift != shifts[count - 1])
            starts[count] = (int32_t)code, shifts[count++] = shift;
    }
    freelocale(unicode);
    return count;
}

static occ_value *in_case(occ_node *node, occ_value *x, letter_case wanted) {
    if (wanted == UNCHANGED)
        return x;
    int32_t *starts = occ_allocate(node, LAST_LETTER + 1, sizeof *starts),
            *shifts = occ_allocate(node, LAST_LETTER + 1, sizeof *shifts);
    occ_shape ranges = OCC_AXES(occ_size(node, find_case_ranges(node, wanted, starts, shifts)));
    occ_value *y = occ_tensor(node, OCC_STRING, occ_shape_of(x));
    occ_call(node, &occ_change_case_kernel, occ_writes(y),
             occ_text_room(node, occ_times(text_bytes(node, x), 2)), occ_reads(x),
             occ_pass(occ_count(x)), occ_reads(occ_constant(node, OCC_INT32, ranges, starts)),
             occ_reads(occ_constant(node, OCC_INT32, ranges, shifts)), occ_pass(ranges.at[0]));
    return y;
}

static occ_value *kept_positions(occ_node *node, occ_value *words) {
    letter_case compared = flag_attribute(node, "is_case_sensitive") ? UNCHANGED : LOWER;
    occ_value *stopwords = in_case(node, occ_attr_constant(node, "stopwords"), compared);
    occ_index at = occ_index_over(node, occ_shape_of(words));
    occ_expr *position =
        occ_load(positions_in(node, stopwords, in_case(node, words, compared)), at);
    return true_positions(node, occ_formula(node, at, occ_equals(position, -1)));
}

/* If no word is left, the result is one empty string. */
static occ_value *chosen_words(occ_node *node, occ_value *words, occ_value *kept) {
    occ_index at = occ_index_over(node, OCC_AXES(occ_max(occ_count(kept), occ_size(node, 1))));
    occ_expr *word = occ_load(words, OCC_AXES(occ_cast(occ_load(kept, at), OCC_SIZE)));
    return occ_formula(node, at,
                       occ_select(occ_less(at.at[0], occ_count(kept)), word, occ_string(node, "")));
}

static void string_normalizer(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int rank = occ_rank(x);
    occ_require(node,
                rank == 2 ? occ_equals(occ_dim(x, 0), 1) : occ_integer(node, OCC_BOOL, rank == 1),
                "X must have the shape [C] or [1,C], but is %s", occ_describe(x));
    occ_value *words = occ_reshaped(node, x, OCC_AXES(occ_dim(x, -1)));
    occ_value *y = in_case(
        node, words, (letter_case)occ_attr_choice(node, "case_change_action", "NONE|LOWER|UPPER"));
    if (occ_attr_strings(node, "stopwords").count > 0)
        y = chosen_words(node, y, kept_positions(node, words));
    occ_set_output(
        node, 0, rank == 1 ? y : occ_reshaped(node, y, OCC_AXES(occ_size(node, 1), occ_count(y))));
}

OCC_PLUGIN({.schema = &onnx_StringNormalizer, .since = 10, .define = string_normalizer})
