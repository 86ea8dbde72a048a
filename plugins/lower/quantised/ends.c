/* The model's quantised ends, which --io quantized makes its interface. */
#include "integer.h"

/* The most nodes that one search passes, for paths can multiply at each Concat. */
enum { MOST_VISITS = 256 };
/* Where the tensors of QLinearConv and QLinearMatMul are. A zero point follows each scale. */
enum { SECOND_OPERAND = 3, RESULT_SCALE = 6 };

/* How many of a node's first inputs it takes its elements from, unchanged. */
static int moved_inputs(occ_node *node) {
    return occ_is_op(node, "Concat") ? occ_input_count(node) : is_move(node);
}

/* Declares the coding of `x`, and of all that it is rearranged from. */
static void describe_sources(occ_value *x, occ_coding coding, int *visits) {
    occ_declare_coding(x, coding);
    occ_node *source = occ_producer(x);
    for (int i = 0; i < moved_inputs(source) && ++*visits < MOST_VISITS; i++)
        describe_sources(occ_input(source, i), coding, visits);
}

static bool coding_at(occ_node *node, int scale, const occ_value *codes, occ_coding *coding) {
    return read_coding(occ_input(node, scale), occ_input(node, scale + 1), occ_type_of(codes),
                       coding);
}

/* False unless all of `x` was quantised with one coding, and has only been rearranged since. */
static bool coding_behind(occ_value *x, occ_coding *coding, int *visits) {
    occ_node *source = occ_producer(x);
    if (occ_is_op(source, "QuantizeLinear"))
        return coding_of(source, coding);
    if (occ_is_op(source, "QLinearConv") || occ_is_op(source, "QLinearMatMul"))
        return coding_at(source, RESULT_SCALE, x, coding);
    for (int i = 0; i < moved_inputs(source); i++) {
        occ_coding part;
        if (++*visits >= MOST_VISITS || !coding_behind(occ_input(source, i), &part, visits) ||
            (i > 0 && !same_coding(part, *coding)))
            return false;
        *coding = part;
    }
    return moved_inputs(source) > 0;
}

void describe_results(occ_node *node) {
    for (int i = 0; i < occ_output_count(node); i++) {
        occ_value *y = occ_output(node, i);
        occ_coding coding;
        if (y && is_code_type(occ_type_of(y)) && coding_behind(y, &coding, &(int){0}))
            occ_declare_coding(y, coding);
    }
}

void describe_qlinear_ends(occ_node *node) {
    occ_coding coding;
    for (int i = 0; i <= SECOND_OPERAND; i += SECOND_OPERAND)
        if (coding_at(node, i + 1, occ_input(node, i), &coding))
            describe_sources(occ_input(node, i), coding, &(int){0});
    describe_results(node);
}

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
    describe_sources(occ_input(node, 0), coding, &(int){0});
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
