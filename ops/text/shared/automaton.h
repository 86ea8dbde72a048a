/* A regular expression as the tables of a deterministic automaton, which starts in state 0. */
#ifndef ONNXCC_OPS_AUTOMATON_H
#define ONNXCC_OPS_AUTOMATON_H

#include <onnxcc/plugin.h>

typedef struct {
    occ_value *ranges;  /* the first character of each range that the pattern tells apart */
    occ_value *moves;   /* by state and range: the next state */
    occ_value *accepts; /* by state: whether a match can end with the text */
    /* For a search within a text: */
    occ_value *entries; /* by range: the state to start in after such a character */
    occ_value *stops;   /* by state and range: whether a match can end before such a character */
    occ_value *goes_on; /* by state: false if no match can follow */
} regex_tables;

regex_tables tabulate_regex(occ_node *node, const char *pattern, bool is_search);

#endif
