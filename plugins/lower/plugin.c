#include "lower.h"
#include "quantised/integer.h"

#define LAYER(op, operands)                                                                        \
    &(const occ_schema) {                                                                          \
        .domain = "onnxcc", .name = (op), .signature = operands " -> (y: Y) where Y: any"          \
    }
#define WEIGHTED_SUM "(x: any, w: any, bias?: any)"

static const occ_operator operators[] = {
    {.schema = LAYER("Conv", WEIGHTED_SUM), .since = 1, .define = define_conv},
    {.schema = LAYER("Product", WEIGHTED_SUM), .since = 1, .define = define_product},
    {.schema =
         LAYER("Attention", "(q: any, keys: any, v: any, hiding?: any, mask?: any, spans?: int32)"),
     .since = 1,
     .define = define_attention},
    {.schema = LAYER("Pool", "(x: any)"), .since = 1, .define = define_pool},
    {.schema = LAYER("CodeSum", "(a: any, b: any)"), .since = 1, .elementwise = code_sum_element},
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
    {"ArgMax", OCC_QUANTISE, fuse_position_of_extreme},
    {"ArgMin", OCC_QUANTISE, fuse_position_of_extreme},
    {"DequantizeLinear", OCC_TARGET, note_float_tail},

    {"Conv", OCC_BANDS, loop_over_bands},
    {"ConvTranspose", OCC_BANDS, loop_over_bands},

    {"Conv", OCC_LOWER, lower_conv},
    {"ConvTranspose", OCC_LOWER, lower_conv_transpose},
    {"ConvInteger", OCC_LOWER, lower_conv_integer},
    {"Gemm", OCC_LOWER, lower_gemm},
    {"MatMul", OCC_LOWER, lower_written_attention},
    {"MatMul", OCC_LOWER, lower_matmul},
    {"MatMulInteger", OCC_LOWER, lower_matmul_integer},
    {"MaxPool", OCC_LOWER, lower_max_pool},
    {"AveragePool", OCC_LOWER, lower_average_pool},

    {PRODUCT_LAYER, OCC_NARROW, narrow_product},
    {ATTENTION_LAYER, OCC_NARROW, narrow_attention},

    {CONV_LAYER, OCC_SIGNALS, stream_conv},
    {POOL_LAYER, OCC_SIGNALS, stream_pool},
    {PRODUCT_LAYER, OCC_SIGNALS, stream_product},

    {CONV_LAYER, OCC_STREAM, stream_chain},
    {POOL_LAYER, OCC_STREAM, stream_chain},
    {0}};
// clang-format on

OCC_MODULE(.operators = operators, .fusions = fusions)
