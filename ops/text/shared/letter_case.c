#include "letter_case.h"

#include <locale.h>
#include <wctype.h>

int32_t *letters_in_case(occ_node *node, letter_case wanted) {
    int32_t *letters = occ_allocate(node, LAST_LETTER + 1, sizeof *letters);
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        occ_refuse(node, "the cases of letters come from the locale C.UTF-8; install it");
    for (wint_t code = 0; code <= LAST_LETTER; code++)
        letters[code] =
            (int32_t)(wanted == LOWER ? towlower_l(code, unicode) : towupper_l(code, unicode));
    freelocale(unicode);
    return letters;
}
