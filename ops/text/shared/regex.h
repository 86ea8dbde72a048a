/* Regular expressions in RE2's syntax, as nondeterministic automata over characters. */
#ifndef ONNXCC_OPS_REGEX_H
#define ONNXCC_OPS_REGEX_H

#include <onnxcc/plugin.h>

enum { LAST_CHARACTER = 0x10FFFF };

/* What lies on one side of a position in the text. */
typedef enum { TEXT_EDGE, NEWLINE, WORD_CHARACTER, OTHER_CHARACTER, NEIGHBOUR_KINDS } neighbour;

typedef struct character_set {
    int32_t first, last;
    bool is_negated;                          /* holds what is not in the range or in `inner` */
    const struct character_set *inner, *next; /* `next` adds to the set */
} character_set;

typedef struct {
    const character_set *takes; /* on the way to next[0]; NULL for a step that takes nothing */
    unsigned barred;            /* the positions where it cannot be passed, as position_bit */
    int next[2];                /* 0 for none */
} regex_step;

typedef struct {
    regex_step *steps;
    int count, start, end;
    bool *starts_range; /* for each character: whether any step tells it from the one before */
} regex;

regex parse_regex(occ_node *node, const char *pattern);
bool set_holds(const character_set *set, int32_t character);
neighbour kind_of_character(int32_t character);

static inline unsigned position_bit(neighbour before, neighbour after) {
    return 1u << (before * NEIGHBOUR_KINDS + after);
}

#endif
