#include "automaton.h"

#include <string.h>

#include "regex.h"

enum { MOST_STATES = 8192, SLOTS = 2 * MOST_STATES, MOST_WORK = 1 << 30 };

/* A state is a byte for each step, set if the step comes next. Byte 0 is the last character's kind.
 */
typedef struct {
    occ_node *node;
    regex pattern;
    const uint8_t *states[MOST_STATES];
    int state_count;
    uint16_t slots[SLOTS]; /* a hash table of states, counted from 1 */
    uint8_t *reached, *draft;
    int *stack;
} automaton;

static uint16_t state_of_draft(automaton *made) {
    size_t size = (size_t)made->pattern.count;
    uint32_t slot = 0;
    for (size_t i = 0; i < size; i++)
        slot = (slot ^ made->draft[i]) * 16777619u + 1;
    for (slot = (slot >> 8) % SLOTS; made->slots[slot]; slot = (slot + 1) % SLOTS)
        if (memcmp(made->states[made->slots[slot] - 1], made->draft, size) == 0)
            return made->slots[slot] - 1;
    if (made->state_count == MOST_STATES)
        occ_refuse(made->node, "the pattern needs more than %d states; simplify it", MOST_STATES);
    made->states[made->state_count++] =
        memcpy(occ_allocate(made->node, size, 1), made->draft, size);
    made->slots[slot] = (uint16_t)made->state_count;
    return made->slots[slot] - 1;
}

/* Marks the steps that a state reaches without taking a character. */
static void reach_from(automaton *made, const uint8_t *state, neighbour after) {
    int height = 0;
    memcpy(made->reached, state, (size_t)made->pattern.count);
    for (int i = 1; i < made->pattern.count; i++)
        if (state[i])
            made->stack[height++] = i;
    while (height > 0) {
        regex_step step = made->pattern.steps[made->stack[--height]];
        if (step.takes || step.barred & position_bit((neighbour)state[0], after))
            continue;
        for (int i = 0; i < 2; i++)
            if (step.next[i] && !made->reached[step.next[i]])
                made->reached[step.next[i]] = 1, made->stack[height++] = step.next[i];
    }
}

static uint16_t state_after(automaton *made, const uint8_t *state, int32_t character) {
    reach_from(made, state, kind_of_character(character));
    memset(made->draft, 0, (size_t)made->pattern.count);
    for (int i = 1; i < made->pattern.count; i++)
        if (made->reached[i] && set_holds(made->pattern.steps[i].takes, character))
            made->draft[made->pattern.steps[i].next[0]] = 1;
    made->draft[0] = (uint8_t)kind_of_character(character);
    return state_of_draft(made);
}

static uint16_t state_at_start(automaton *made, neighbour before) {
    memset(made->draft, 0, (size_t)made->pattern.count);
    made->draft[made->pattern.start] = 1;
    made->draft[0] = (uint8_t)before;
    return state_of_draft(made);
}

static automaton *start_automaton(occ_node *node, const char *pattern) {
    automaton *made = occ_allocate(node, 1, sizeof *made);
    made->node = node;
    made->pattern = parse_regex(node, pattern);
    size_t size = (size_t)made->pattern.count;
    made->reached = occ_allocate(node, size, 1), made->draft = occ_allocate(node, size, 1);
    made->stack = occ_allocate(node, size, sizeof(int));
    state_at_start(made, TEXT_EDGE);
    return made;
}

static occ_value *range_starts(occ_node *node, const regex *pattern) {
    int32_t *starts = occ_allocate(node, LAST_CHARACTER + 1, sizeof *starts), count = 0;
    for (int32_t character = 0; character <= LAST_CHARACTER; character++)
        if (pattern->starts_range[character])
            starts[count++] = character;
    return occ_constant(node, OCC_INT32, OCC_AXES(occ_size(node, count)), starts);
}

regex_tables tabulate_regex(occ_node *node, const char *pattern, bool is_search) {
    automaton *made = start_automaton(node, pattern);
    occ_value *ranges = range_starts(node, &made->pattern);
    const int32_t *starts = occ_constant_data(ranges);
    int64_t width = occ_length(node, ranges);
    uint16_t *entries = occ_allocate(node, (size_t)width, sizeof *entries);
    for (int64_t i = 0; is_search && i < width; i++)
        entries[i] = state_at_start(made, kind_of_character(starts[i]));

    uint16_t *moves = occ_allocate(node, (size_t)(MOST_STATES * width), sizeof *moves);
    bool *accepts = occ_allocate(node, MOST_STATES, sizeof *accepts),
         *goes_on = occ_allocate(node, MOST_STATES, sizeof *goes_on),
         *stops = occ_allocate(node, (size_t)(MOST_STATES * width), sizeof *stops);
    for (int state = 0; state < made->state_count; state++) {
        if (made->state_count * width * made->pattern.count > MOST_WORK)
            occ_refuse(node, "the pattern's table is too large to work out; simplify it");
        for (int64_t i = 0; i < width; i++) {
            moves[state * width + i] = state_after(made, made->states[state], starts[i]);
            stops[state * width + i] = made->reached[made->pattern.end];
        }
        reach_from(made, made->states[state], TEXT_EDGE);
        accepts[state] = made->reached[made->pattern.end];
        goes_on[state] = memchr(made->states[state] + 1, 1, (size_t)made->pattern.count - 1);
    }
    occ_shape states = OCC_AXES(occ_size(node, made->state_count));
    occ_shape grid = occ_join(states, occ_shape_of(ranges));
    return (regex_tables){.ranges = ranges,
                          .moves = occ_constant(node, OCC_UINT16, grid, moves),
                          .accepts = occ_constant(node, OCC_BOOL, states, accepts),
                          .entries = occ_constant(node, OCC_UINT16, occ_shape_of(ranges), entries),
                          .stops = occ_constant(node, OCC_BOOL, grid, stops),
                          .goes_on = occ_constant(node, OCC_BOOL, states, goes_on)};
}
