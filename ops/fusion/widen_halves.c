/* On a computer, a float16 or bfloat16 network is computed in float from node to node, as ONNX
 * Runtime does. That is more accurate than rounding each result, and lets the float fusions match.
 * The weights stay as they are stored, and an explicit Cast to 16 bits still rounds. */
#include <onnxcc/plugin.h>

#define NARROWED "onnxcc::Narrowed"

static bool is_half(const occ_value *x) {
    return x && (occ_type_of(x) == OCC_FLOAT16 || occ_type_of(x) == OCC_BFLOAT16);
}

/* The floats that `x` is rounded from, or NULL. */
static occ_value *unrounded(occ_value *x) {
    occ_node *source = occ_producer(x);
    return occ_is_op(source, NARROWED) ? occ_input(source, 0) : NULL;
}

static void widen(occ_node *node) {
    if (!occ_target_of(node)->is_large || !is_half(occ_output(node, 0)))
        return;
    for (int i = 0; i < occ_output_count(node); i++)
        if (occ_output(node, i) &&
            (occ_producer(occ_output(node, i)) != node || !is_half(occ_output(node, i))))
            return;
    int count = occ_input_count(node);
    occ_value **inputs = occ_allocate(node, (size_t)count, sizeof(occ_value *));
    for (int i = 0; i < count; i++) {
        occ_value *x = occ_input(node, i);
        inputs[i] = !is_half(x)    ? x
                    : unrounded(x) ? unrounded(x)
                                   : occ_build(node, "Cast<to = 1>", 13, x);
    }
    occ_node *wide = occ_rebuild_node(node, "", count, inputs);
    for (int i = 0; i < occ_output_count(node); i++) {
        occ_value *y = occ_output(node, i);
        if (y)
            occ_replace(node, y,
                        occ_build(node, occ_format(node, NARROWED "<to = %d>", (int)occ_type_of(y)),
                                  1, occ_output(wide, i)));
    }
}

/* A bound that is omitted is the last finite value of the type, and so would move. */
static void widen_clip(occ_node *node) {
    if ((occ_input(node, 1) || occ_has_attr(node, "min")) &&
        (occ_input(node, 2) || occ_has_attr(node, "max")))
        widen(node);
}

/* Moving elements about gains nothing from floats, unless they are floats already. */
static void widen_move(occ_node *node) {
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *x = occ_input(node, i);
        if (is_half(x) && !occ_is_constant(x) && !unrounded(x))
            return;
    }
    if (!occ_is_constant(occ_input(node, 0)) || occ_is_op(node, "Concat"))
        widen(node);
}

static void skip_rounding(occ_node *cast) {
    occ_value *floats = unrounded(occ_input(cast, 0)), *y = occ_output(cast, 0);
    if (floats && occ_type_of(y) == OCC_FLOAT)
        occ_replace(cast, y, floats);
    else if (floats && occ_type_of(y) == occ_type_of(occ_input(cast, 0)))
        occ_replace(cast, y, occ_input(cast, 0));
}

static occ_expr *narrowed(occ_node *node, occ_expr *const in[]) {
    return occ_cast(in[0], occ_attr_type(node, "to"));
}

static const occ_schema schema = {.domain = "onnxcc",
                                  .name = "Narrowed",
                                  .signature = "<to: int> (x: float) -> (y: float16 | bfloat16)"};
static const occ_operator operators[] = {{.schema = &schema, .since = 1, .elementwise = narrowed},
                                         {0}};

/* clang-format off */
#define WIDEN(op) {op, OCC_QUANTISE, widen}
#define MOVE(op) {op, OCC_QUANTISE, widen_move}
static const occ_fusion fusions[] = {
    WIDEN("Add"), WIDEN("AveragePool"), WIDEN("BatchNormalization"), WIDEN("Conv"),
    WIDEN("ConvTranspose"), WIDEN("Div"), WIDEN("Erf"), WIDEN("Exp"), WIDEN("Gelu"), WIDEN("Gemm"),
    WIDEN("GlobalAveragePool"), WIDEN("GroupNormalization"), WIDEN("HardSigmoid"), WIDEN("HardSwish"),
    WIDEN("InstanceNormalization"), WIDEN("LayerNormalization"), WIDEN("LeakyRelu"), WIDEN("MatMul"),
    WIDEN("MaxPool"), WIDEN("Mul"), WIDEN("Neg"), WIDEN("Pow"), WIDEN("PRelu"), WIDEN("Reciprocal"),
    WIDEN("ReduceMean"), WIDEN("ReduceSum"), WIDEN("Relu"), WIDEN("Resize"), WIDEN("RMSNormalization"),
    WIDEN("Sigmoid"), WIDEN("Softmax"), WIDEN("Sqrt"), WIDEN("Sub"), WIDEN("Swish"), WIDEN("Tanh"),
    WIDEN("Where"),
    MOVE("Concat"), MOVE("Expand"), MOVE("Flatten"), MOVE("Gather"), MOVE("Pad"), MOVE("Reshape"),
    MOVE("Slice"), MOVE("Split"), MOVE("Squeeze"), MOVE("Transpose"), MOVE("Unsqueeze"),
    {"Clip", OCC_QUANTISE, widen_clip},
    {"Cast", OCC_QUANTISE, skip_rounding},
    {0}};
/* clang-format on */

OCC_MODULE(.operators = operators, .fusions = fusions)
