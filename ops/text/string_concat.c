#include <onnxcc/kit/schemas.h>
#include <onnxcc/kit/text.h>
#include <onnxcc/plugin.h>

#include "string_concat_kernel.h"

static void string_concat(occ_node *node) {
    occ_value *parts[] = {occ_input(node, 0), occ_input(node, 1)};
    occ_shape shape = occ_broadcast(node, 2, parts);
    for (int i = 0; i < 2; i++) {
        occ_index at = occ_index_over(node, shape);
        parts[i] = occ_formula(node, at, occ_load_broadcast(parts[i], at));
    }
    occ_value *y = occ_tensor(node, OCC_STRING, shape);
    occ_call(node, &occ_join_strings_kernel, occ_writes(y),
             occ_text_room(node, occ_add(text_bytes(node, parts[0]), text_bytes(node, parts[1]))),
             occ_reads(parts[0]), occ_reads(parts[1]), occ_pass(occ_count(y)));
    occ_set_output(node, 0, y);
}

OCC_PLUGIN({.schema = &onnx_StringConcat, .since = 20, .define = string_concat})
