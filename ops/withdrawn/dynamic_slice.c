#include <onnxcc/kit/withdrawn.h>
#include <onnxcc/plugin.h>

static void dynamic_slice(occ_node *node) {
    occ_set_output(node, 0,
                   occ_build(node, "Slice", 13, occ_input(node, 0), occ_input(node, 1),
                             occ_input(node, 2), occ_input(node, 3)));
}

OCC_PLUGIN(
    {.schema = WITHDRAWN_SCHEMA(
         "DynamicSlice",
         "(data: T, starts: I, ends: I, axes?: I) -> (output: T) where T: any, I: int32 | int64"),
     .since = 1,
     .define = dynamic_slice})
