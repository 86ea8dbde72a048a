/* ONNX Runtime's own operator, which skl2onnx writes for scikit-learn's text vectorisers. */
#include <string.h>

#include <onnxcc/kit/text.h>
#include <onnxcc/plugin.h>

#include "shared/automaton.h"
#include "tokenizer_kernel.h"

static const occ_schema schema = {
    .domain = "com.microsoft",
    .name = "Tokenizer",
    .signature = "<mark: int, mincharnum: int, pad_value: string, separators?: strings, "
                 "tokenexp?: string> (X: string) -> (Y: string)",
};

/* What tokens are taken from: the matches of a pattern, or else the text between separators. */
typedef struct {
    occ_expr *room; /* in bytes, for the tokens with their ends */
    regex_tables pattern;
    occ_value *pieces; /* the strings' bytes, with zeros for the separators */
} source;

/* It has the size of the tokens' room, so that the caller has one capacity to set for both. */
static occ_value *without_separators(occ_node *node, occ_strings separators, occ_expr *room) {
    occ_value *x = occ_input(node, 0), *bytes = occ_tensor(node, OCC_UINT8, OCC_AXES(room));
    occ_call(node, &occ_copy_strings_kernel, occ_writes(bytes), occ_reads(x),
             occ_pass(occ_count(x)));
    for (int i = 0; i < separators.count; i++) {
        regex_tables pattern = tabulate_regex(node, separators.at[i], true);
        occ_call(node, &occ_blank_matches_kernel, occ_writes(bytes),
                 occ_pass(occ_div(room, occ_size(node, 2))), occ_reads(pattern.ranges),
                 occ_pass(occ_count(pattern.ranges)), occ_reads(pattern.moves),
                 occ_reads(pattern.accepts), occ_reads(pattern.entries), occ_reads(pattern.stops),
                 occ_reads(pattern.goes_on));
    }
    return bytes;
}

/* One empty separator, or the pattern ".", makes a token of each character. */
static source source_of(occ_node *node) {
    occ_strings separators = occ_attr_strings(node, "separators");
    occ_expr *room = occ_times(text_bytes(node, occ_input(node, 0)), 2);
    if (separators.count > 1 || (separators.count == 1 && *separators.at[0]))
        return (source){.room = room, .pieces = without_separators(node, separators, room)};
    const char *pattern = separators.count ? "." : occ_attr_string(node, "tokenexp");
    return (source){.room = room,
                    .pattern =
                        tabulate_regex(node, strcmp(pattern, ".") ? pattern : "(?s).", true)};
}

/* With no `y`, it only measures. */
static void find_tokens(occ_node *node, source from, occ_value *y, occ_value *most) {
    occ_value *x = occ_input(node, 0);
    regex_tables pattern = from.pattern;
    occ_arg *room = y ? occ_text_room(node, from.room) : NULL;
    occ_call(node, &occ_find_tokens_kernel, occ_writes(y), room, occ_writes(most), occ_reads(x),
             occ_pass(occ_count(x)), occ_pass(y ? occ_dim(y, -1) : occ_size(node, 0)),
             occ_reads(occ_attr_constant(node, "pad_value")),
             occ_pass(occ_size(node, occ_attr_int(node, "mark") != 0)),
             occ_pass(occ_integer(node, OCC_INT64, occ_attr_int(node, "mincharnum"))),
             occ_reads(from.pieces), occ_reads(pattern.ranges),
             occ_pass(from.pieces ? occ_size(node, 0) : occ_count(pattern.ranges)),
             occ_reads(pattern.moves), occ_reads(pattern.accepts), occ_reads(pattern.entries),
             occ_reads(pattern.stops), occ_reads(pattern.goes_on));
}

static void tokenizer(occ_node *node) {
    occ_value *x = occ_input(node, 0), *most = occ_tensor(node, OCC_INT64, (occ_shape){0});
    if (occ_attr_int(node, "mincharnum") < 1)
        occ_refuse(node, "mincharnum must be at least 1");
    source from = source_of(node);
    find_tokens(node, from, NULL, most);
    occ_expr *width = occ_cast(occ_load(most, (occ_index){0}), OCC_SIZE);
    occ_value *y = occ_tensor(node, OCC_STRING, occ_join(occ_shape_of(x), OCC_AXES(width)));
    find_tokens(node, from, y, NULL);
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &schema, .since = 1, .define = tokenizer})
