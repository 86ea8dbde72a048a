/* The model's quantised ends, which --io quantized makes its interface. */
#include "integer.h"

static bool keeps_every_element(occ_node *node) {
    return is_move(node) && occ_output_count(node) == 1 &&
           occ_count(occ_input(node, 0)) == occ_count(occ_output(node, 0));
}

/* NULL unless `x` is such an input, perhaps rearranged. */
static occ_value *input_codes(occ_node *root, occ_value *x, occ_coding coding, int moves) {
    occ_node *source = occ_producer(x);
    if (!source)
        return occ_wants_codes(x) ? occ_input_codes(root, x, coding) : NULL;
    occ_value *codes = moves > 0 && keeps_every_element(source)
                           ? input_codes(root, occ_input(source, 0), coding, moves - 1)
                           : NULL;
    return codes ? moved(source, x, (coded){codes, coding}) : NULL;
}

void offer_input(occ_node *node) {
    occ_coding coding;
    if (!coding_of(node, &coding))
        return;
    occ_declare_coding(occ_output(node, 0), coding);
    occ_value *codes = input_codes(node, occ_input(node, 0), coding, DEEPEST_REQUEST);
    if (codes)
        occ_replace(node, occ_output(node, 0), codes);
}

void offer_output(occ_node *node) {
    occ_coding coding;
    if (!coding_of(node, &coding))
        return;
    occ_declare_coding(occ_input(node, 0), coding);
    occ_value *y = occ_output(node, 0);
    for (int moves = 0; !occ_wants_codes(y); moves++) {
        occ_node *reader = occ_only_reader(y);
        if (moves == DEEPEST_REQUEST || !keeps_every_element(reader))
            return;
        y = occ_output(reader, 0);
    }
    occ_value *codes = source_of(y).codes;
    if (codes)
        occ_output_codes(node, y, codes, coding);
}
