#include <string.h>

#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/lookup.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/search.h>
#include <onnxcc/kit/text.h>
#include <onnxcc/kit/text_kernel.h>
#include <onnxcc/plugin.h>

#include "shared/letter_case.h"

/* `locale` is named as "tr", "tr_TR.UTF-8" or "tr-TR". */
static bool is_turkic(const char *locale) {
    static const char *const languages[] = {"tr", "az", "crh", "ku", "Turkish", NULL};
    size_t length = strcspn(locale, "_-.@");
    for (const char *const *each = languages; *each; each++)
        if (strlen(*each) == length && strncmp(locale, *each, length) == 0)
            return true;
    return false;
}

/* The C library's locales differ in two ways only: the plain one has no letters beyond ASCII, and
 * Turkic ones keep the dot of an i. */
static int32_t *letters_of_locale(occ_node *node, letter_case wanted) {
    int32_t *letters = letters_in_case(node, wanted);
    const char *locale = occ_has_attr(node, "locale") ? occ_attr_string(node, "locale") : "";
    if (strcmp(locale, "C") == 0 || strcmp(locale, "POSIX") == 0)
        for (int32_t code = 0x80; code <= LAST_LETTER; code++)
            letters[code] = code;
    if (is_turkic(locale))
        letters[wanted == LOWER ? 'I' : 'i'] = wanted == LOWER ? DOTLESS_SMALL_I : DOTTED_CAPITAL_I;
    return letters;
}

/* Ranges of characters that move by the same amount. */
static int find_case_ranges(occ_node *node, letter_case wanted, int32_t *starts, int32_t *shifts) {
    const int32_t *letters = letters_of_locale(node, wanted);
    int count = 1;
    for (int32_t code = 1; code <= LAST_LETTER; code++)
        if (letters[code] - code != shifts[count - 1])
            starts[count] = code, shifts[count++] = letters[code] - code;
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
