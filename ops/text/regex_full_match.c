#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/text_kernel.h>
#include <onnxcc/plugin.h>

#include "shared/automaton.h"

static void regex_full_match(occ_node *node) {
    regex_tables pattern = tabulate_regex(node, occ_attr_string(node, "pattern"), false);
    occ_value *x = occ_input(node, 0), *y = occ_tensor(node, OCC_BOOL, occ_shape_of(x));
    occ_call(node, &occ_match_strings_kernel, occ_writes(y), occ_reads(x), occ_pass(occ_count(x)),
             occ_reads(pattern.ranges), occ_pass(occ_count(pattern.ranges)),
             occ_reads(pattern.moves), occ_reads(pattern.accepts));
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_RegexFullMatch, .since = 20, .define = regex_full_match})
