#include <onnxcc/kit/checks.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

static void cast_like(occ_node *node) {
    static const char *const modes[] = {"up", "down", "nearest"};
    const char *cast =
        occ_format(node, "Cast<to = %d, saturate = %d, round_mode = \"%s\">",
                   occ_type_of(occ_input(node, 1)), flag_attribute_or(node, "saturate", true),
                   modes[occ_attr_choice(node, "round_mode", "up|down|nearest")]);
    occ_set_output(node, 0, occ_build(node, cast, 28, occ_input(node, 0)));
}

OCC_PLUGIN({.schema = &onnx_CastLike, .since = 15, .define = cast_like})
