#include "regex.h"

#include <stdlib.h>
#include <string.h>

#include <onnxcc/kit/text_kernel.h>

#include "letter_case.h"

enum { MOST_STEPS = 20000, MOST_REPEATS = 1000, MOST_DEPTH = 200 };
enum { IGNORES_CASE = 1, MULTILINE = 2, DOT_TAKES_NEWLINE = 4 }; /* in the order of "imsU" */

/* A letter, and the different one that stands for all its cases. */
typedef struct {
    int32_t letter, folded;
} case_fold;

typedef struct {
    occ_node *node;
    const char *pattern, *at;
    unsigned flags;
    int depth;
    regex made;
    case_fold *folds; /* NULL until (?i) needs them; sorted by `folded` */
    size_t fold_count;
} parser;

/* Nothing follows `end` yet. */
typedef struct {
    int start, end;
} fragment;

/* Each with the ends of its ranges. */
static const struct {
    const char *name, *ranges;
} named_sets[] = {{"digit:]", "09"},       {"word:]", "09AZ__az"},      {"space:]", "\t\r  "},
                  {"alpha:]", "AZaz"},     {"alnum:]", "09AZaz"},       {"upper:]", "AZ"},
                  {"lower:]", "az"},       {"xdigit:]", "09AFaf"},      {"blank:]", "\t\t  "},
                  {"punct:]", "!/:@[`{~"}, {"print:]", " ~"},           {"graph:]", "!~"},
                  {"ascii:]", "\1\177"},   {"cntrl:]", "\1\37\177\177"}};

bool set_holds(const character_set *set, int32_t character) {
    for (; set; set = set->next)
        if (((set->first <= character && character <= set->last) ||
             set_holds(set->inner, character)) != set->is_negated)
            return true;
    return false;
}

neighbour kind_of_character(int32_t character) {
    int32_t lower = character | 0x20;
    if ((lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9') ||
        character == '_')
        return WORD_CHARACTER;
    return character == '\n' ? NEWLINE : OTHER_CHARACTER;
}

static OCC_NORETURN void reject(const parser *in, const char *problem) {
    occ_refuse(in->node, "the pattern has %s, near byte %d", problem, (int)(in->at - in->pattern));
}

static bool skip(parser *in, const char *text) {
    bool is_there = strncmp(in->at, text, strlen(text)) == 0;
    in->at += is_there ? strlen(text) : 0;
    return is_there;
}

/* Sets of characters --------------------------------------------------------------------------- */

static const character_set *new_set(parser *in, character_set set) {
    return memcpy(occ_allocate(in->node, 1, sizeof set), &set, sizeof set);
}

static const character_set *with_exact_range(parser *in, const character_set *set, int32_t first,
                                             int32_t last) {
    if (first > last)
        return set;
    in->made.starts_range[first] = in->made.starts_range[last + 1] = true;
    return new_set(in, (character_set){.first = first, .last = last, .next = set});
}

static int compare_folds(const void *a, const void *b) {
    return ((const case_fold *)a)->folded - ((const case_fold *)b)->folded;
}

/* Unicode's simple folding, as in RE2, which leaves Turkish's two forms of i alone. */
static void list_folds(parser *in) {
    const int32_t *lower = letters_in_case(in->node, LOWER),
                  *upper = letters_in_case(in->node, UPPER);
    in->folds = occ_allocate(in->node, LAST_LETTER, sizeof *in->folds);
    for (int32_t code = 1; code <= LAST_LETTER; code++)
        if (lower[upper[code]] != code && code != DOTTED_CAPITAL_I && code != DOTLESS_SMALL_I)
            in->folds[in->fold_count++] = (case_fold){code, lower[upper[code]]};
    qsort(in->folds, in->fold_count, sizeof *in->folds, compare_folds);
}

/* Adds the letters that lie outside a range, but have another case within it. */
static const character_set *with_other_cases(parser *in, const character_set *set, int32_t first,
                                             int32_t last) {
    if (!in->folds)
        list_folds(in);
    for (size_t next = 0; next < in->fold_count;) {
        enum { MOST_CASES = 8 };
        int32_t cases[MOST_CASES] = {in->folds[next].folded};
        int count = 1;
        while (count < MOST_CASES && next < in->fold_count && in->folds[next].folded == cases[0])
            cases[count++] = in->folds[next++].letter;
        bool is_wanted = false;
        for (int i = 0; i < count; i++)
            is_wanted = is_wanted || (first <= cases[i] && cases[i] <= last);
        for (int i = 0; is_wanted && i < count; i++)
            if (cases[i] < first || cases[i] > last)
                set = with_exact_range(in, set, cases[i], cases[i]);
    }
    return set;
}

static const character_set *with_range(parser *in, const character_set *set, int32_t first,
                                       int32_t last) {
    if (in->flags & IGNORES_CASE)
        set = with_other_cases(in, set, first, last);
    return with_exact_range(in, set, first, last);
}

static const character_set *with_set(parser *in, const character_set *set,
                                     const character_set *more, bool is_negated) {
    return new_set(
        in, (character_set){.last = -1, .is_negated = is_negated, .inner = more, .next = set});
}

static const character_set *set_of(parser *in, const char *ranges) {
    const character_set *set = NULL;
    for (; *ranges; ranges += 2)
        set = with_range(in, set, ranges[0], ranges[1]);
    return set;
}

/* \d, [:digit:] and the like; NULL if none comes next. */
static const character_set *parse_named_set(parser *in, bool is_in_brackets) {
    if (is_in_brackets && skip(in, "[:")) {
        bool is_negated = skip(in, "^");
        for (size_t i = 0; i < sizeof named_sets / sizeof *named_sets; i++)
            if (skip(in, named_sets[i].name))
                return with_set(in, NULL, set_of(in, named_sets[i].ranges), is_negated);
        reject(in, "an unknown class of characters");
    }
    if (in->at[0] != '\\' || !in->at[1] || !strchr("dDwWsS", in->at[1]))
        return NULL;
    int letter = in->at[1] | 0x20;
    bool is_negated = letter != in->at[1];
    in->at += 2;
    return with_set(in, NULL,
                    set_of(in, letter == 's' ? "\t\n\f\r  " : named_sets[letter == 'w'].ranges),
                    is_negated);
}

static int32_t parse_code(parser *in, int base, int most_digits) {
    static const char digits[] = "0123456789abcdef";
    const char *start = in->at, *digit;
    int32_t code = 0;
    for (; in->at - start < most_digits && *in->at >= '0' &&
           (digit = memchr(digits, *in->at | 0x20, (size_t)base));
         in->at++)
        code = code * base + (int32_t)(digit - digits);
    if (in->at == start || code > LAST_CHARACTER)
        reject(in, "a bad character code");
    return code;
}

static int32_t parse_character(parser *in) {
    static const char letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
    if (skip(in, "\\x{")) {
        int32_t code = parse_code(in, 16, 7);
        if (!skip(in, "}"))
            reject(in, "a bad character code");
        return code;
    }
    if (skip(in, "\\x"))
        return parse_code(in, 16, 2);
    bool is_escaped = skip(in, "\\");
    if (!*in->at)
        reject(in, "an unfinished escape or '['");
    if (is_escaped && (*in->at == '0' || strspn(in->at, "01234567") > 1))
        return parse_code(in, 8, 3);
    int32_t character = occ_next_character(&in->at);
    if (character > LAST_CHARACTER)
        reject(in, "bytes that are not UTF-8");
    if (!is_escaped || character == '_' || kind_of_character(character) != WORD_CHARACTER)
        return character;
    const char *letter = strchr(letters, character);
    if (!letter)
        reject(in, occ_format(in->node, "the escape \\%c, which is not supported", character));
    return controls[letter - letters];
}

static const character_set *parse_brackets(parser *in) {
    bool is_negated = skip(in, "^");
    const character_set *set = NULL;
    do {
        const character_set *named = parse_named_set(in, true);
        if (named) {
            set = with_set(in, set, named, false);
            continue;
        }
        int32_t first = parse_character(in);
        int32_t last = strncmp(in->at, "-]", 2) != 0 && skip(in, "-") ? parse_character(in) : first;
        if (last < first)
            reject(in, "a range that runs backwards");
        set = with_range(in, set, first, last);
    } while (!skip(in, "]"));
    return with_set(in, NULL, set, is_negated);
}

static const character_set *parse_set(parser *in) {
    if (skip(in, "["))
        return parse_brackets(in);
    if (skip(in, "."))
        return with_set(in, NULL, set_of(in, in->flags & DOT_TAKES_NEWLINE ? "" : "\n\n"), true);
    const character_set *named = parse_named_set(in, false);
    if (named)
        return named;
    int32_t character = parse_character(in);
    return with_range(in, NULL, character, character);
}

/* Steps ---------------------------------------------------------------------------------------- */

static fragment single(parser *in, regex_step step) {
    if (in->made.count == MOST_STEPS)
        reject(in, occ_format(in->node, "more than %d steps, counting repeats", MOST_STEPS));
    int added = in->made.count++;
    in->made.steps[added] = step;
    return (fragment){added, added};
}

static fragment nothing(parser *in) {
    return single(in, (regex_step){0});
}

static fragment followed_by(parser *in, fragment first, fragment second) {
    in->made.steps[first.end].next[0] = second.start;
    return (fragment){first.start, second.end};
}

static fragment either(parser *in, fragment a, fragment b) {
    fragment end = nothing(in);
    regex_step fork = {.next = {followed_by(in, a, end).start, followed_by(in, b, end).start}};
    return (fragment){single(in, fork).start, end.end};
}

static fragment once_or_more(parser *in, fragment body) {
    return followed_by(in, body, single(in, (regex_step){.next = {0, body.start}}));
}

/* The positions that ^, $, \A, \z, \b or \B bars; 0 if none of them comes next. */
static unsigned parse_assertion(parser *in) {
    static const char *const spellings[] = {"^", "$", "\\A", "\\z", "\\b", "\\B"};
    int which = 0, count = sizeof spellings / sizeof *spellings;
    while (which < count && !skip(in, spellings[which]))
        which++;
    unsigned barred = 0;
    neighbour line_edge = in->flags & MULTILINE ? NEWLINE : TEXT_EDGE;
    for (neighbour before = 0; which < count && before < NEIGHBOUR_KINDS; before++)
        for (neighbour after = 0; after < NEIGHBOUR_KINDS; after++) {
            bool is_boundary = (before == WORD_CHARACTER) != (after == WORD_CHARACTER);
            bool holds[] = {before <= line_edge, after <= line_edge, before == TEXT_EDGE,
                            after == TEXT_EDGE,  is_boundary,        !is_boundary};
            barred |= holds[which] ? 0 : position_bit(before, after);
        }
    return barred;
}

static void parse_flags(parser *in) {
    static const char letters[] = "imsU";
    for (bool clears = false; *in->at != ')' && !skip(in, ":"); in->at++) {
        const char *letter = *in->at ? strchr(letters, *in->at) : NULL;
        if (!letter && *in->at != '-')
            reject(in, "a kind of group that RE2 lacks");
        unsigned flag = letter ? 1u << (letter - letters) : 0;
        clears = clears || !letter;
        in->flags = clears ? in->flags & ~flag : in->flags | flag;
    }
}

static fragment parse_choices(parser *in);

static fragment parse_group(parser *in) {
    unsigned outer_flags = in->flags;
    if (skip(in, "?P<") || skip(in, "?<")) {
        while (kind_of_character(*in->at) == WORD_CHARACTER)
            in->at++;
        if (!skip(in, ">"))
            reject(in, "a kind of group that RE2 lacks");
    } else if (skip(in, "?")) {
        parse_flags(in);
        if (in->at[-1] != ':') /* flags alone last until the enclosing group ends */
            outer_flags = in->flags;
    }
    if (++in->depth > MOST_DEPTH)
        reject(in, occ_format(in->node, "groups more than %d deep", MOST_DEPTH));
    fragment inside = parse_choices(in);
    if (!skip(in, ")"))
        reject(in, "a '(' that is not closed");
    in->depth--, in->flags = outer_flags;
    return inside;
}

static fragment parse_atom(parser *in) {
    if (strchr("*+?", *in->at))
        reject(in, "a repeat of nothing");
    if (skip(in, "("))
        return parse_group(in);
    unsigned barred = parse_assertion(in);
    return single(in, (regex_step){.barred = barred, .takes = barred ? NULL : parse_set(in)});
}

/* `most` is -1 for no limit. A brace that starts no count is an ordinary character. */
static bool parse_counts(parser *in, long *least, long *most) {
    if (*in->at && strchr("*+?", *in->at)) {
        *least = *in->at == '+', *most = *in->at == '?' ? 1 : -1;
        in->at++;
        return true;
    }
    if (*in->at != '{' || !strspn(in->at + 1, "0123456789"))
        return false;
    char *end;
    *least = *most = strtol(in->at + 1, &end, 10);
    if (*end == ',') {
        end++;
        *most = strspn(end, "0123456789") ? strtol(end, &end, 10) : -1;
    }
    if (*end != '}')
        return false;
    if (*least > MOST_REPEATS || *most > MOST_REPEATS || (*most >= 0 && *most < *least))
        reject(in, occ_format(in->node, "a count that is backwards or above %d", MOST_REPEATS));
    in->at = end + 1;
    return true;
}

/* Each copy of an atom comes from parsing it again. */
static fragment parse_repeat(parser *in) {
    const char *atom = in->at;
    fragment copy = parse_atom(in);
    long least, most;
    if (!parse_counts(in, &least, &most))
        return copy;
    skip(in, "?"); /* being lazy does not change what matches in full */
    const char *rest = in->at;
    fragment all = nothing(in), end = nothing(in);
    long copies = most >= 0 ? most : least > 0 ? least : 1;
    for (long i = 0; i < copies; i++) {
        if (i > 0)
            in->at = atom, copy = parse_atom(in);
        if (i >= least)
            all = followed_by(in, all, single(in, (regex_step){.next = {0, end.start}}));
        all = followed_by(in, all, most < 0 && i == copies - 1 ? once_or_more(in, copy) : copy);
    }
    in->at = rest;
    return followed_by(in, all, end);
}

static fragment parse_sequence(parser *in) {
    fragment all = nothing(in);
    while (!strchr("|)", *in->at))
        all = followed_by(in, all, parse_repeat(in));
    return all;
}

static fragment parse_choices(parser *in) {
    fragment all = parse_sequence(in);
    while (skip(in, "|"))
        all = either(in, all, parse_sequence(in));
    return all;
}

regex parse_regex(occ_node *node, const char *pattern) {
    parser in = {.node = node,
                 .pattern = pattern,
                 .at = pattern,
                 .made = {.steps = occ_allocate(node, MOST_STEPS, sizeof(regex_step)),
                          .count = 1,
                          .starts_range = occ_allocate(node, LAST_CHARACTER + 2, sizeof(bool))}};
    for (int32_t character = 0; character < 0x80; character++)
        in.made.starts_range[character] =
            character == 0 || kind_of_character(character) != kind_of_character(character - 1);
    fragment all = parse_choices(&in);
    if (*in.at)
        reject(&in, "a ')' that closes nothing");
    all = followed_by(&in, all, nothing(&in));
    in.made.start = all.start, in.made.end = all.end;
    return in.made;
}
