#include "integer.h"

#define RESULT "to: int, y_zero: int, low: int, high: int"
#define WINDOW                                                                                     \
    "auto_pad: string = \"NOTSET\", dilations?: ints, kernel_shape?: ints, pads?: ints, "          \
    "strides?: ints"
#define CODES " where X: int8 | uint8, Y: int8 | uint8"

static const occ_schema conv_schema = {
    .domain = "onnxcc",
    .name = "IntegerConv",
    .signature = "<" WINDOW ", group: int = 1, x_zero: int, " RESULT ">"
                 " (x: X, w: int8, bias: int32, factors: float, w_zero?: int8) -> (y: Y)" CODES};

static const occ_schema pool_schema = {
    .domain = "onnxcc",
    .name = "IntegerAveragePool",
    .signature = "<" WINDOW ", ceil_mode: int = 0, count_include_pad: int = 0, x_zero: int,"
                 " factor: float, " RESULT "> (x: X) -> (y: Y)" CODES};

static const occ_schema add_schema = {
    .domain = "onnxcc",
    .name = "IntegerAdd",
    .signature = "<a_zero: int, a_factor: float, b_zero: int, b_factor: float, " RESULT ">"
                 " (a: A, b: B) -> (y: Y) where A: int8 | uint8, B: int8 | uint8, Y: int8 | uint8"};

static const occ_operator operators[] = {
    {.schema = &conv_schema, .since = 1, .define = integer_conv},
    {.schema = &pool_schema, .since = 1, .define = integer_average_pool},
    {.schema = &add_schema, .since = 1, .elementwise = integer_add},
    {0}};

#define DESCRIBE_RESULTS(op) {op, OCC_INTERFACE, describe_results},

// clang-format off
static const occ_fusion fusions[] = {
    {"QuantizeLinear", OCC_INTERFACE, offer_input},
    {"DequantizeLinear", OCC_INTERFACE, offer_output},
    {"QLinearConv", OCC_INTERFACE, describe_qlinear_ends},
    {"QLinearMatMul", OCC_INTERFACE, describe_qlinear_ends},
    EACH_PLAIN_MOVE(DESCRIBE_RESULTS)
    DESCRIBE_RESULTS("Concat") DESCRIBE_RESULTS("MaxPool")
    DESCRIBE_RESULTS("Pad") DESCRIBE_RESULTS("Resize")
    {"QuantizeLinear", OCC_QUANTISE, fuse_quantise},
    {"QLinearConv", OCC_QUANTISE, fuse_qlinear_conv},
    {"QLinearMatMul", OCC_QUANTISE, fuse_qlinear_matmul},
    {"DequantizeLinear", OCC_TARGET, note_float_tail},
    {0}};
// clang-format on

OCC_MODULE(.operators = operators, .fusions = fusions)
