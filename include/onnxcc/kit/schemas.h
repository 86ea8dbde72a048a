/* Written by scripts/generate_schemas.py from ONNX 1.24.0 (Apache-2.0).
 * Do not edit. Each entry defines an occ_schema such as onnx_Relu or ml_ZipMap. */
#ifndef ONNXCC_KIT_SCHEMAS_H
#define ONNXCC_KIT_SCHEMAS_H

#include <onnxcc/plugin.h>

/* clang-format off */
#ifndef OCC_SCHEMA /* a test defines its own, to visit them all */
#define OCC_SCHEMA(variable, domain, name, newest_opset, ...) \
    static const occ_schema variable __attribute__((unused)) = \
        {domain, name, NULL, (const occ_version[]){__VA_ARGS__, {0, NULL}}, newest_opset}
#endif
#define OCC_ONNX(name, ...) OCC_SCHEMA(onnx_##name, "", #name, 29, __VA_ARGS__)
#define OCC_ML(name, ...) OCC_SCHEMA(ml_##name, "ai.onnx.ml", #name, 5, __VA_ARGS__)
#define OCC_PREVIEW(name, ...) OCC_SCHEMA(preview_##name, "ai.onnx.preview", #name, 1, __VA_ARGS__)
#define OCC_TRAINING(name, ...) OCC_SCHEMA(training_##name, "ai.onnx.preview.training", #name, 1, __VA_ARGS__)

#define OCC_TYPES_1 "float | double | float16"
#define OCC_TYPES_2 "float | double | float16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128"
#define OCC_TYPES_3 "float | double | float16 | bfloat16"
#define OCC_TYPES_4 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128"
#define OCC_TYPES_5 "float | double | float16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64"
#define OCC_TYPES_6 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64"
#define OCC_TYPES_7 "float | double | float16 | bfloat16 | int32 | int64 | uint32 | uint64"
#define OCC_TYPES_8 "float | double | float16 | int32 | int64 | uint32 | uint64"
#define OCC_TYPES_9 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4"
#define OCC_TYPES_10 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | int4 | uint4"
#define OCC_TYPES_11 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4"
#define OCC_TYPES_12 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4 | int2 | uint2"
#define OCC_TYPES_13 "float | float16 | bfloat16"
#define OCC_TYPES_14 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float6e2m3 | float6e3m2 | float4e2m1 | int4 | uint4 | int2 | uint2"
#define OCC_TYPES_15 "float | double | int32 | int64"
#define OCC_TYPES_16 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz"
#define OCC_TYPES_17 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool"
#define OCC_TYPES_18 "float | double | float16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool"
#define OCC_TYPES_19 "float | float16 | bfloat16 | int32"
#define OCC_TYPES_20 "int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64"
#define OCC_TYPES_21 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string"
#define OCC_TYPES_22 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz"
#define OCC_TYPES_23 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | int4 | uint4"
#define OCC_TYPES_24 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4"
#define OCC_TYPES_25 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4"
#define OCC_TYPES_26 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4 | int2 | uint2"
#define OCC_TYPES_27 "float | double | float16 | bfloat16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz"
#define OCC_TYPES_28 "int8 | uint8 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz"
#define OCC_TYPES_29 "float | double | float16 | bfloat16 | int8 | int32 | int64 | uint8 | uint32 | uint64"
#define OCC_TYPES_30 "float | float16 | bfloat16 | float8e8m0"
#define OCC_TYPES_31 "float | float16 | bfloat16 | int32 | float8e8m0"
#define OCC_TYPES_32 "float | int64 | string"
#define OCC_TYPES_33 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | complex64 | complex128 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4 | int2 | uint2"
#define OCC_TYPES_34 "float | double | float16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string"
#define OCC_TYPES_35 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | string | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float6e2m3 | float6e3m2 | float4e2m1 | int4 | uint4 | int2 | uint2"
#define OCC_TYPES_36 "int8 | int32 | uint8"
#define OCC_TYPES_37 "int8 | int16 | int32 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4"
#define OCC_TYPES_38 "int32 | int64 | bool"
#define OCC_TYPES_39 "float | double | float16 | bfloat16 | int8 | int16 | int32 | int64"
#define OCC_TYPES_40 "float | double | float16 | bfloat16 | int32 | int64"
#define OCC_TYPES_41 "int8 | int16 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4"
#define OCC_TYPES_42 "float | double | float16 | int8 | int32 | int64 | uint8 | uint32 | uint64"
#define OCC_TYPES_43 "float | double | float16 | bfloat16 | int8 | int32 | int64 | uint8 | uint32 | uint64 | bool"
#define OCC_TYPES_44 "float | double | int32 | int64 | string"
#define OCC_TYPES_45 "float | double | int16 | int32 | int64 | string"

OCC_ONNX(Abs,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_5},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_6});
OCC_ONNX(Acos,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Acosh,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Add,
    {1, "<axis?: int, broadcast: int = 0, consumed_inputs?: ints> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_1},
    {6, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {7, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {13, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_7},
    {14, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_6});
OCC_ONNX(AffineGrid,
    {20, "<align_corners: int = 0> (theta: T1, size: T2) -> (grid: T1) where T1: " OCC_TYPES_3 ", T2: int64"});
OCC_ONNX(And,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: bool, T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: bool, T1: bool"});
OCC_ONNX(ArgMax,
    {1, "<axis: int = 0, keepdims: int = 1> (data: T) -> (reduced: int64) where T: " OCC_TYPES_5},
    {12, "<axis: int = 0, keepdims: int = 1, select_last_index: int = 0> (data: T) -> (reduced: int64) where T: " OCC_TYPES_5},
    {13, "<axis: int = 0, keepdims: int = 1, select_last_index: int = 0> (data: T) -> (reduced: int64) where T: " OCC_TYPES_6});
OCC_ONNX(ArgMin,
    {1, "<axis: int = 0, keepdims: int = 1> (data: T) -> (reduced: int64) where T: " OCC_TYPES_5},
    {12, "<axis: int = 0, keepdims: int = 1, select_last_index: int = 0> (data: T) -> (reduced: int64) where T: " OCC_TYPES_5},
    {13, "<axis: int = 0, keepdims: int = 1, select_last_index: int = 0> (data: T) -> (reduced: int64) where T: " OCC_TYPES_6});
OCC_ONNX(Asin,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Asinh,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Atan,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Atanh,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Attention,
    {23, "<is_causal: int = 0, kv_num_heads?: int, q_num_heads?: int, qk_matmul_output_mode: int = 0, scale?: float, softcap: float = 0.0, softmax_precision?: int> (Q: T1, K: T1, V: T2, attn_mask?: U, past_key?: T1, past_value?: T2) -> (Y: T1, present_key?: T1, present_value?: T2, qk_matmul_output?: T1) where T1: " OCC_TYPES_3 ", T2: " OCC_TYPES_3 ", U: " OCC_TYPES_17},
    {24, "<is_causal: int = 0, kv_num_heads?: int, q_num_heads?: int, qk_matmul_output_mode: int = 0, scale?: float, softcap: float = 0.0, softmax_precision?: int> (Q: T1, K: T1, V: T2, attn_mask?: U, past_key?: T1, past_value?: T2, nonpad_kv_seqlen?: int64) -> (Y: T1, present_key?: T1, present_value?: T2, qk_matmul_output?: T1) where T1: " OCC_TYPES_3 ", T2: " OCC_TYPES_3 ", U: " OCC_TYPES_17},
    {25, "<is_causal: int = 0, kv_num_heads?: int, left_window_size: int = -1, q_num_heads?: int, qk_matmul_output_mode: int = 0, right_window_size: int = -1, scale?: float, softcap: float = 0.0, softmax_precision?: int> (Q: T1, K: T1, V: T2, attn_mask?: U, past_key?: T1, past_value?: T2, nonpad_kv_seqlen?: int64) -> (Y: T1, present_key?: T1, present_value?: T2, qk_matmul_output?: T1) where T1: " OCC_TYPES_3 ", T2: " OCC_TYPES_3 ", U: " OCC_TYPES_17});
OCC_ONNX(AveragePool,
    {1, "<auto_pad: string = \"NOTSET\", kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {7, "<auto_pad: string = \"NOTSET\", count_include_pad: int = 0, kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {10, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, count_include_pad: int = 0, kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {19, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, count_include_pad: int = 0, dilations?: ints, kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, count_include_pad: int = 0, dilations?: ints, kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(BatchNormalization,
    {1, "<consumed_inputs: ints, epsilon: float = 1e-05, is_test: int = 0, momentum: float = 0.9, spatial: int = 1> (X: T, scale: T, B: T, mean: T, var: T) -> (Y: T, mean?: T, var?: T, saved_mean?: T, saved_var?: T) where T: " OCC_TYPES_1},
    {6, "<epsilon: float = 1e-05, is_test: int = 0, momentum: float = 0.9, spatial: int = 1> (X: T, scale: T, B: T, mean: T, var: T) -> (Y: T, mean?: T, var?: T, saved_mean?: T, saved_var?: T) where T: " OCC_TYPES_1},
    {7, "<epsilon: float = 1e-05, momentum: float = 0.9, spatial: int = 1> (X: T, scale: T, B: T, mean: T, var: T) -> (Y: T, mean?: T, var?: T, saved_mean?: T, saved_var?: T) where T: " OCC_TYPES_1},
    {9, "<epsilon: float = 1e-05, momentum: float = 0.9> (X: T, scale: T, B: T, mean: T, var: T) -> (Y: T, mean?: T, var?: T, saved_mean?: T, saved_var?: T) where T: " OCC_TYPES_1},
    {14, "<epsilon: float = 1e-05, momentum: float = 0.9, training_mode: int = 0> (X: T, scale: T, B: T, input_mean: U, input_var: U) -> (Y: T, running_mean?: U, running_var?: U) where T: " OCC_TYPES_3 ", U: " OCC_TYPES_3},
    {15, "<epsilon: float = 1e-05, momentum: float = 0.9, training_mode: int = 0> (X: T, scale: T1, B: T1, input_mean: T2, input_var: T2) -> (Y: T, running_mean?: T2, running_var?: T2) where T: " OCC_TYPES_3 ", T1: " OCC_TYPES_3 ", T2: " OCC_TYPES_3});
OCC_ONNX(Bernoulli,
    {15, "<dtype?: int, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_1 ", T2: " OCC_TYPES_17},
    {22, "<dtype?: int, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_3 ", T2: " OCC_TYPES_17});
OCC_ONNX(BitCast,
    {26, "<to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_33 ", T2: " OCC_TYPES_33});
OCC_ONNX(BitShift,
    {11, "<direction: string> (X: T, Y: T) -> (Z: T) where T: uint8 | uint16 | uint32 | uint64"},
    {28, "<direction: string> (X: T, Y: T) -> (Z: T) where T: " OCC_TYPES_20});
OCC_ONNX(BitwiseAnd,
    {18, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_20});
OCC_ONNX(BitwiseNot,
    {18, "(X: T) -> (Y: T) where T: " OCC_TYPES_20});
OCC_ONNX(BitwiseOr,
    {18, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_20});
OCC_ONNX(BitwiseXor,
    {18, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_20});
OCC_ONNX(BlackmanWindow,
    {17, "<output_datatype: int = 1, periodic: int = 1> (size: T1) -> (output: T2) where T1: int32 | int64, T2: " OCC_TYPES_6});
OCC_ONNX(Cast,
    {1, "<to: string> (input: T1) -> (output: T2) where T1: " OCC_TYPES_18 ", T2: " OCC_TYPES_18},
    {6, "<to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_18 ", T2: " OCC_TYPES_18},
    {9, "<to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_34 ", T2: " OCC_TYPES_34},
    {13, "<to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_21 ", T2: " OCC_TYPES_21},
    {19, "<saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_22 ", T2: " OCC_TYPES_22},
    {21, "<saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_23 ", T2: " OCC_TYPES_23},
    {23, "<saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_24 ", T2: " OCC_TYPES_24},
    {24, "<round_mode: string = \"up\", saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_25 ", T2: " OCC_TYPES_25},
    {25, "<round_mode: string = \"up\", saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_26 ", T2: " OCC_TYPES_26},
    {28, "<round_mode: string = \"up\", saturate: int = 1, to: int> (input: T1) -> (output: T2) where T1: " OCC_TYPES_35 ", T2: " OCC_TYPES_35});
OCC_ONNX(CastLike,
    {15, "(input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_21 ", T2: " OCC_TYPES_21},
    {19, "<saturate: int = 1> (input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_22 ", T2: " OCC_TYPES_22},
    {21, "<saturate: int = 1> (input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_23 ", T2: " OCC_TYPES_23},
    {23, "<saturate: int = 1> (input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_24 ", T2: " OCC_TYPES_24},
    {24, "<round_mode: string = \"up\", saturate: int = 1> (input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_25 ", T2: " OCC_TYPES_25},
    {25, "<round_mode: string = \"up\", saturate: int = 1> (input: T1, target_type: T2) -> (output: T2) where T1: " OCC_TYPES_26 ", T2: " OCC_TYPES_26});
OCC_ONNX(CausalConvWithState,
    {27, "<activation: string = \"none\"> (input: T, weight: T, bias?: T, past_state?: T) -> (output: T, present_state: T) where T: " OCC_TYPES_13},
    {29, "<activation: string = \"none\", dilation: int = 1> (input: T, weight: T, bias?: T, past_state?: T) -> (output: T, present_state: T) where T: " OCC_TYPES_13});
OCC_ONNX(Ceil,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Celu,
    {12, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: float"},
    {28, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(CenterCropPad,
    {18, "<axes?: ints> (input_data: T, shape: Tind) -> (output_data: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(Clip,
    {1, "<consumed_inputs?: ints, max?: float, min?: float> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {6, "<max: float = 3.4028235e+38, min: float = -3.4028235e+38> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {11, "(input: T, min?: T, max?: T) -> (output: T) where T: " OCC_TYPES_1},
    {12, "(input: T, min?: T, max?: T) -> (output: T) where T: " OCC_TYPES_5},
    {13, "(input: T, min?: T, max?: T) -> (output: T) where T: " OCC_TYPES_6});
OCC_ONNX(Col2Im,
    {18, "<dilations?: ints, pads?: ints, strides?: ints> (input: T, image_shape: int64, block_shape: int64) -> (output: T) where T: " OCC_TYPES_4});
OCC_ONNX(Compress,
    {9, "<axis?: int> (input: T, condition: T1) -> (output: T) where T: " OCC_TYPES_2 ", T1: bool"},
    {28, "<axis?: int> (input: T, condition: T1) -> (output: T) where T: " OCC_TYPES_4 ", T1: bool"});
OCC_ONNX(Concat,
    {1, "<axis?: int> (inputs...: T) -> (concat_result: T) where T: " OCC_TYPES_1},
    {4, "<axis: int> (inputs...: T) -> (concat_result: T) where T: " OCC_TYPES_2},
    {13, "<axis: int> (inputs...: T) -> (concat_result: T) where T: " OCC_TYPES_4});
OCC_ONNX(ConcatFromSequence,
    {11, "<axis: int, new_axis: int = 0> (input_sequence: S) -> (concat_result: T) where S: seq(" OCC_TYPES_2 "), T: " OCC_TYPES_2});
OCC_ONNX(Constant,
    {1, "<value: tensor> () -> (output: T) where T: " OCC_TYPES_1},
    {9, "<value: tensor> () -> (output: T) where T: " OCC_TYPES_2},
    {11, "<sparse_value?: sparse_tensor, value?: tensor> () -> (output: T) where T: " OCC_TYPES_2},
    {12, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_2},
    {13, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_4},
    {19, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_16},
    {21, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_10},
    {23, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_11},
    {24, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_9},
    {25, "<sparse_value?: sparse_tensor, value?: tensor, value_float?: float, value_floats?: floats, value_int?: int, value_ints?: ints, value_string?: string, value_strings?: strings> () -> (output: T) where T: " OCC_TYPES_12});
OCC_ONNX(ConstantOfShape,
    {9, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: " OCC_TYPES_18},
    {20, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz"},
    {21, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | int4 | uint4"},
    {23, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4"},
    {24, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4"},
    {25, "<value?: tensor> (input: T1) -> (output: T2) where T1: int64, T2: float | double | float16 | bfloat16 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | bool | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float8e8m0 | float4e2m1 | int4 | uint4 | int2 | uint2"});
OCC_ONNX(Conv,
    {1, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, pads?: ints, strides?: ints> (X: T, W: T, B?: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, pads?: ints, strides?: ints> (X: T, W: T, B?: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(ConvInteger,
    {10, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, pads?: ints, strides?: ints> (x: T1, w: T2, x_zero_point?: T1, w_zero_point?: T2) -> (y: T3) where T1: int8 | uint8, T2: int8 | uint8, T3: int32"});
OCC_ONNX(ConvTranspose,
    {1, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, output_padding?: ints, output_shape?: ints, pads?: ints, strides?: ints> (X: T, W: T, B?: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, output_padding?: ints, output_shape?: ints, pads?: ints, strides?: ints> (X: T, W: T, B?: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Cos,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Cosh,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(CumProd,
    {26, "<exclusive: int = 0, reverse: int = 0> (x: T, axis: T2) -> (y: T) where T: " OCC_TYPES_7 ", T2: int32 | int64"});
OCC_ONNX(CumSum,
    {11, "<exclusive: int = 0, reverse: int = 0> (x: T, axis: T2) -> (y: T) where T: float | double | int32 | int64 | uint32 | uint64, T2: int32 | int64"},
    {14, "<exclusive: int = 0, reverse: int = 0> (x: T, axis: T2) -> (y: T) where T: " OCC_TYPES_7 ", T2: int32 | int64"});
OCC_ONNX(DFT,
    {17, "<axis: int = 1, inverse: int = 0, onesided: int = 0> (input: T1, dft_length?: T2) -> (output: T1) where T1: " OCC_TYPES_3 ", T2: int32 | int64"},
    {20, "<inverse: int = 0, onesided: int = 0> (input: T1, dft_length?: T2, axis?: int64) -> (output: T1) where T1: " OCC_TYPES_3 ", T2: int32 | int64"});
OCC_ONNX(DeformConv,
    {19, "<dilations?: ints, group: int = 1, kernel_shape?: ints, offset_group: int = 1, pads?: ints, strides?: ints> (X: T, W: T, offset: T, B?: T, mask?: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<dilations?: ints, group: int = 1, kernel_shape?: ints, offset_group: int = 1, pads?: ints, strides?: ints> (X: T, W: T, offset: T, B?: T, mask?: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(DepthToSpace,
    {1, "<blocksize: int> (input: T) -> (output: T) where T: " OCC_TYPES_2},
    {11, "<blocksize: int, mode: string = \"DCR\"> (input: T) -> (output: T) where T: " OCC_TYPES_2},
    {13, "<blocksize: int, mode: string = \"DCR\"> (input: T) -> (output: T) where T: " OCC_TYPES_4});
OCC_ONNX(DequantizeLinear,
    {10, "(x: T, x_scale: float, x_zero_point?: T) -> (y: float) where T: " OCC_TYPES_36},
    {13, "<axis: int = 1> (x: T, x_scale: float, x_zero_point?: T) -> (y: float) where T: " OCC_TYPES_36},
    {19, "<axis: int = 1> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T2) where T1: int8 | int32 | uint8 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz, T2: " OCC_TYPES_13},
    {21, "<axis: int = 1, block_size: int = 0> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T2) where T1: int8 | int16 | int32 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | int4 | uint4, T2: " OCC_TYPES_13},
    {23, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T3) where T1: " OCC_TYPES_37 ", T2: " OCC_TYPES_13 ", T3: " OCC_TYPES_13},
    {24, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T3) where T1: " OCC_TYPES_37 ", T2: " OCC_TYPES_30 ", T3: " OCC_TYPES_13},
    {25, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T3) where T1: int8 | int16 | int32 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4 | int2 | uint2, T2: " OCC_TYPES_30 ", T3: " OCC_TYPES_13},
    {28, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0> (x: T1, x_scale: T2, x_zero_point?: T1) -> (y: T3) where T1: int8 | int16 | int32 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float6e2m3 | float6e3m2 | float4e2m1 | int4 | uint4 | int2 | uint2, T2: " OCC_TYPES_30 ", T3: " OCC_TYPES_13});
OCC_ONNX(DequantizePacked,
    {29, "<format: string, output_dtype: int = 1, shape: ints> (x: uint8) -> (y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Det,
    {11, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Div,
    {1, "<axis?: int, broadcast: int = 0, consumed_inputs?: ints> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_1},
    {6, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {7, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {13, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_7},
    {14, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_6});
OCC_ONNX(Dropout,
    {1, "<consumed_inputs?: ints, is_test: int = 0, ratio: float = 0.5> (data: T) -> (output: T, mask?: T) where T: " OCC_TYPES_1},
    {6, "<is_test: int = 0, ratio: float = 0.5> (data: T) -> (output: T, mask?: T) where T: " OCC_TYPES_1},
    {7, "<ratio: float = 0.5> (data: T) -> (output: T, mask?: T) where T: " OCC_TYPES_1},
    {10, "<ratio: float = 0.5> (data: T) -> (output: T, mask?: T1) where T: " OCC_TYPES_1 ", T1: bool"},
    {12, "<seed?: int> (data: T, ratio?: T1, training_mode?: T2) -> (output: T, mask?: T2) where T: " OCC_TYPES_1 ", T1: " OCC_TYPES_1 ", T2: bool"},
    {13, "<seed?: int> (data: T, ratio?: T1, training_mode?: T2) -> (output: T, mask?: T2) where T: " OCC_TYPES_3 ", T1: " OCC_TYPES_1 ", T2: bool"},
    {22, "<seed?: int> (data: T, ratio?: T1, training_mode?: T2) -> (output: T, mask?: T2) where T: " OCC_TYPES_27 ", T1: " OCC_TYPES_27 ", T2: bool"});
OCC_ONNX(DynamicQuantizeLinear,
    {11, "(x: T1) -> (y: T2, y_scale: float, y_zero_point: T2) where T1: float, T2: uint8"});
OCC_ONNX(Einsum,
    {12, "<equation: string> (Inputs...: T) -> (Output: T) where T: " OCC_TYPES_5},
    {28, "<equation: string> (Inputs...: T) -> (Output: T) where T: " OCC_TYPES_6});
OCC_ONNX(Elu,
    {1, "<alpha: float = 1.0, consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Equal,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: " OCC_TYPES_38 ", T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_38 ", T1: bool"},
    {11, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_18 ", T1: bool"},
    {13, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_17 ", T1: bool"},
    {19, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_21 ", T1: bool"});
OCC_ONNX(Erf,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_5},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Exp,
    {1, "<consumed_inputs?: ints> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {6, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Expand,
    {8, "(input: T, shape: int64) -> (output: T) where T: " OCC_TYPES_2},
    {13, "(input: T, shape: int64) -> (output: T) where T: " OCC_TYPES_4});
OCC_ONNX(Expm1,
    {29, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(EyeLike,
    {9, "<dtype?: int, k: int = 0> (input: T1) -> (output: T2) where T1: " OCC_TYPES_18 ", T2: " OCC_TYPES_18},
    {22, "<dtype?: int, k: int = 0> (input: T1) -> (output: T2) where T1: " OCC_TYPES_17 ", T2: " OCC_TYPES_17});
OCC_ONNX(Flatten,
    {1, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {9, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_2},
    {13, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_4},
    {21, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_10},
    {23, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_11},
    {24, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_9},
    {25, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_12});
OCC_ONNX(Floor,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(GRU,
    {1, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"foward\", hidden_size?: int, output_sequence: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {3, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, linear_before_reset: int = 0, output_sequence: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {7, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, linear_before_reset: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {14, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, layout: int = 0, linear_before_reset: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {22, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, layout: int = 0, linear_before_reset: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_3 ", T1: int32"});
OCC_ONNX(Gather,
    {1, "<axis: int = 0> (data: T, indices: Tind) -> (output: T) where T: " OCC_TYPES_2 ", Tind: int32 | int64"},
    {13, "<axis: int = 0> (data: T, indices: Tind) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(GatherElements,
    {11, "<axis: int = 0> (data: T, indices: Tind) -> (output: T) where T: " OCC_TYPES_2 ", Tind: int32 | int64"},
    {13, "<axis: int = 0> (data: T, indices: Tind) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(GatherND,
    {11, "(data: T, indices: int64) -> (output: T) where T: " OCC_TYPES_2},
    {12, "<batch_dims: int = 0> (data: T, indices: int64) -> (output: T) where T: " OCC_TYPES_2},
    {13, "<batch_dims: int = 0> (data: T, indices: int64) -> (output: T) where T: " OCC_TYPES_4},
    {29, "<batch_dims: int = 0> (data: T, indices: Tind) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(GeGLU,
    {29, "<approximate: string = \"none\"> (A: T, B: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Gelu,
    {20, "<approximate: string = \"none\"> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Gemm,
    {1, "<alpha: float = 1.0, beta: float = 1.0, broadcast: int = 0, transA: int = 0, transB: int = 0> (A: T, B: T, C: T) -> (Y: T) where T: " OCC_TYPES_1},
    {7, "<alpha: float = 1.0, beta: float = 1.0, transA: int = 0, transB: int = 0> (A: T, B: T, C: T) -> (Y: T) where T: " OCC_TYPES_1},
    {9, "<alpha: float = 1.0, beta: float = 1.0, transA: int = 0, transB: int = 0> (A: T, B: T, C: T) -> (Y: T) where T: " OCC_TYPES_8},
    {11, "<alpha: float = 1.0, beta: float = 1.0, transA: int = 0, transB: int = 0> (A: T, B: T, C?: T) -> (Y: T) where T: " OCC_TYPES_8},
    {13, "<alpha: float = 1.0, beta: float = 1.0, transA: int = 0, transB: int = 0> (A: T, B: T, C?: T) -> (Y: T) where T: " OCC_TYPES_7});
OCC_ONNX(GlobalAveragePool,
    {1, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(GlobalLpPool,
    {1, "<p: float = 2.0> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {2, "<p: int = 2> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<p: int = 2> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(GlobalMaxPool,
    {1, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Greater,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: " OCC_TYPES_1 ", T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_1 ", T1: bool"},
    {9, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_5 ", T1: bool"},
    {13, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_6 ", T1: bool"});
OCC_ONNX(GreaterOrEqual,
    {12, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_5 ", T1: bool"},
    {16, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_6 ", T1: bool"});
OCC_ONNX(GridSample,
    {16, "<align_corners: int = 0, mode: string = \"bilinear\", padding_mode: string = \"zeros\"> (X: T1, grid: T2) -> (Y: T1) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1},
    {20, "<align_corners: int = 0, mode: string = \"linear\", padding_mode: string = \"zeros\"> (X: T1, grid: T2) -> (Y: T1) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1},
    {22, "<align_corners: int = 0, mode: string = \"linear\", padding_mode: string = \"zeros\"> (X: T1, grid: T2) -> (Y: T1) where T1: " OCC_TYPES_4 ", T2: " OCC_TYPES_3});
OCC_ONNX(GroupNormalization,
    {18, "<epsilon: float = 1e-05, num_groups: int> (X: T, scale: T, bias: T) -> (Y: T) where T: " OCC_TYPES_3},
    {21, "<epsilon: float = 1e-05, num_groups: int, stash_type: int = 1> (X: T, scale: T, bias: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(GroupedMatMul,
    {29, "<transB: int = 0> (input: T, weights: T, group_indices: Tind, bias?: T) -> (output: T) where T: " OCC_TYPES_3 ", Tind: int32 | int64"});
OCC_ONNX(HammingWindow,
    {17, "<output_datatype: int = 1, periodic: int = 1> (size: T1) -> (output: T2) where T1: int32 | int64, T2: " OCC_TYPES_6},
    {29, "<alpha: float = 0.54, beta: float = 0.46, output_datatype: int = 1, periodic: int = 1> (size: T1) -> (output: T2) where T1: int32 | int64, T2: " OCC_TYPES_6});
OCC_ONNX(HannWindow,
    {17, "<output_datatype: int = 1, periodic: int = 1> (size: T1) -> (output: T2) where T1: int32 | int64, T2: " OCC_TYPES_6});
OCC_ONNX(HardSigmoid,
    {1, "<alpha: float = 0.2, beta: float = 0.5, consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "<alpha: float = 0.2, beta: float = 0.5> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<alpha: float = 0.2, beta: float = 0.5> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(HardSwish,
    {14, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Hardmax,
    {1, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "<axis: int = -1> (input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Identity,
    {1, "(input: T) -> (output: T) where T: " OCC_TYPES_2},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_4},
    {14, "(input: V) -> (output: V) where V: " OCC_TYPES_4 " | seq(" OCC_TYPES_2 ")"},
    {16, "(input: V) -> (output: V) where V: " OCC_TYPES_4 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {19, "(input: V) -> (output: V) where V: " OCC_TYPES_16 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {21, "(input: V) -> (output: V) where V: " OCC_TYPES_10 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {23, "(input: V) -> (output: V) where V: " OCC_TYPES_11 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {24, "(input: V) -> (output: V) where V: " OCC_TYPES_9 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {25, "(input: V) -> (output: V) where V: " OCC_TYPES_12 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"});
OCC_ONNX(If,
    {1, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_2 ", B: bool"},
    {13, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 "), B: bool"},
    {16, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_4 " | seq(" OCC_TYPES_4 ") | optional(" OCC_TYPES_4 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"},
    {19, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_16 " | seq(" OCC_TYPES_16 ") | optional(" OCC_TYPES_16 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"},
    {21, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_10 " | seq(" OCC_TYPES_10 ") | optional(" OCC_TYPES_10 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"},
    {23, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_11 " | seq(" OCC_TYPES_11 ") | optional(" OCC_TYPES_11 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"},
    {24, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_9 " | seq(" OCC_TYPES_9 ") | optional(" OCC_TYPES_9 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"},
    {25, "<else_branch: graph, then_branch: graph> (cond: B) -> (outputs...: ~V) where V: " OCC_TYPES_12 " | seq(" OCC_TYPES_12 ") | optional(" OCC_TYPES_12 ") | optional(seq(" OCC_TYPES_4 ")), B: bool"});
OCC_ONNX(ImageDecoder,
    {20, "<pixel_format: string = \"RGB\"> (encoded_stream: T1) -> (image: T2) where T1: uint8, T2: uint8"});
OCC_ONNX(InstanceNormalization,
    {1, "<consumed_inputs?: ints, epsilon: float = 1e-05> (input: T, scale: T, B: T) -> (output: T) where T: " OCC_TYPES_1},
    {6, "<epsilon: float = 1e-05> (input: T, scale: T, B: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "<epsilon: float = 1e-05> (input: T, scale: T, B: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(IsInf,
    {10, "<detect_negative: int = 1, detect_positive: int = 1> (X: T1) -> (Y: T2) where T1: float | double, T2: bool"},
    {20, "<detect_negative: int = 1, detect_positive: int = 1> (X: T1) -> (Y: T2) where T1: " OCC_TYPES_27 ", T2: bool"});
OCC_ONNX(IsNaN,
    {9, "(X: T1) -> (Y: T2) where T1: " OCC_TYPES_1 ", T2: bool"},
    {13, "(X: T1) -> (Y: T2) where T1: " OCC_TYPES_3 ", T2: bool"},
    {20, "(X: T1) -> (Y: T2) where T1: " OCC_TYPES_27 ", T2: bool"});
OCC_ONNX(LRN,
    {1, "<alpha: float = 1e-04, beta: float = 0.75, bias: float = 1.0, size: int> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "<alpha: float = 1e-04, beta: float = 0.75, bias: float = 1.0, size: int> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(LSTM,
    {1, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, input_forget: int = 0, output_sequence: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T, initial_c?: T, P?: T) -> (Y?: T, Y_h?: T, Y_c?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {7, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, input_forget: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T, initial_c?: T, P?: T) -> (Y?: T, Y_h?: T, Y_c?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {14, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, input_forget: int = 0, layout: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T, initial_c?: T, P?: T) -> (Y?: T, Y_h?: T, Y_c?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {22, "<activation_alpha?: floats, activation_beta?: floats, activations?: strings, clip?: float, direction: string = \"forward\", hidden_size?: int, input_forget: int = 0, layout: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T, initial_c?: T, P?: T) -> (Y?: T, Y_h?: T, Y_c?: T) where T: " OCC_TYPES_3 ", T1: int32"});
OCC_ONNX(LayerNormalization,
    {17, "<axis: int = -1, epsilon: float = 1e-05, stash_type: int = 1> (X: T, Scale: T, B?: T) -> (Y: T, Mean?: U, InvStdDev?: U) where T: " OCC_TYPES_3 ", U: float | bfloat16"});
OCC_ONNX(LeakyRelu,
    {1, "<alpha: float = 0.01, consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "<alpha: float = 0.01> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {16, "<alpha: float = 0.01> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Less,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: " OCC_TYPES_1 ", T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_1 ", T1: bool"},
    {9, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_5 ", T1: bool"},
    {13, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_6 ", T1: bool"});
OCC_ONNX(LessOrEqual,
    {12, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_5 ", T1: bool"},
    {16, "(A: T, B: T) -> (C: T1) where T: " OCC_TYPES_6 ", T1: bool"});
OCC_ONNX(LinearAttention,
    {27, "<chunk_size: int = 64, kv_num_heads: int, q_num_heads: int, scale: float = 0.0, update_rule: string = \"gated_delta\"> (query: T, key: T, value: T, past_state?: S, decay?: T, beta?: T) -> (output: T, present_state: S) where T: " OCC_TYPES_13 ", S: " OCC_TYPES_13},
    {29, "<chunk_size: int = 64, kv_num_heads: int, q_num_heads: int, scale: float = 0.0, update_rule: string = \"gated_delta\", v_num_heads: int = 0> (query: T, key: T, value: T, past_state?: S, decay?: T, beta?: T) -> (output: T, present_state: S, states?: S) where T: " OCC_TYPES_13 ", S: " OCC_TYPES_13});
OCC_ONNX(Log,
    {1, "<consumed_inputs?: ints> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {6, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Log1p,
    {29, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(LogCumSumExp,
    {29, "<axis: int = 0> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(LogSoftmax,
    {1, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "<axis: int = -1> (input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Loop,
    {1, "<body: graph> (M?: I, cond?: B, v_initial...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_2 ", I: int64, B: bool"},
    {11, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_2 ", I: int64, B: bool"},
    {13, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 "), I: int64, B: bool"},
    {16, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_4 " | seq(" OCC_TYPES_4 ") | optional(" OCC_TYPES_4 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"},
    {19, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_16 " | seq(" OCC_TYPES_16 ") | optional(" OCC_TYPES_16 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"},
    {21, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_10 " | seq(" OCC_TYPES_10 ") | optional(" OCC_TYPES_10 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"},
    {23, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_11 " | seq(" OCC_TYPES_11 ") | optional(" OCC_TYPES_11 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"},
    {24, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_9 " | seq(" OCC_TYPES_9 ") | optional(" OCC_TYPES_9 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"},
    {25, "<body: graph> (M?: I, cond?: B, v_initial?...: ~V) -> (v_final_and_scan_outputs...: ~V) where V: " OCC_TYPES_12 " | seq(" OCC_TYPES_12 ") | optional(" OCC_TYPES_12 ") | optional(seq(" OCC_TYPES_4 ")), I: int64, B: bool"});
OCC_ONNX(LpNormalization,
    {1, "<axis: int = -1, p: int = 2> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "<axis: int = -1, p: int = 2> (input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(LpPool,
    {1, "<auto_pad: string = \"NOTSET\", kernel_shape?: ints, p: float = 2.0, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {2, "<auto_pad: string = \"NOTSET\", kernel_shape: ints, p: int = 2, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {18, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, dilations?: ints, kernel_shape: ints, p: int = 2, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, dilations?: ints, kernel_shape: ints, p: int = 2, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(MatMul,
    {1, "(A: T, B: T) -> (Y: T) where T: " OCC_TYPES_1},
    {9, "(A: T, B: T) -> (Y: T) where T: " OCC_TYPES_8},
    {13, "(A: T, B: T) -> (Y: T) where T: " OCC_TYPES_7});
OCC_ONNX(MatMulInteger,
    {10, "(A: T1, B: T2, a_zero_point?: T1, b_zero_point?: T2) -> (Y: T3) where T1: int8 | uint8, T2: int8 | uint8, T3: int32"});
OCC_ONNX(Max,
    {1, "<consumed_inputs?: ints> (data_0...: T) -> (max: T) where T: " OCC_TYPES_1},
    {6, "(data_0...: T) -> (max: T) where T: " OCC_TYPES_1},
    {12, "(data_0...: T) -> (max: T) where T: " OCC_TYPES_5},
    {13, "(data_0...: T) -> (max: T) where T: " OCC_TYPES_6});
OCC_ONNX(MaxPool,
    {1, "<auto_pad: string = \"NOTSET\", kernel_shape: ints, pads?: ints, strides?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {8, "<auto_pad: string = \"NOTSET\", kernel_shape: ints, pads?: ints, storage_order: int = 0, strides?: ints> (X: T) -> (Y: T, Indices?: I) where T: " OCC_TYPES_1 ", I: int64"},
    {10, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, dilations?: ints, kernel_shape: ints, pads?: ints, storage_order: int = 0, strides?: ints> (X: T) -> (Y: T, Indices?: I) where T: " OCC_TYPES_1 ", I: int64"},
    {12, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, dilations?: ints, kernel_shape: ints, pads?: ints, storage_order: int = 0, strides?: ints> (X: T) -> (Y: T, Indices?: I) where T: float | double | float16 | int8 | uint8, I: int64"},
    {22, "<auto_pad: string = \"NOTSET\", ceil_mode: int = 0, dilations?: ints, kernel_shape: ints, pads?: ints, storage_order: int = 0, strides?: ints> (X: T) -> (Y: T, Indices?: I) where T: float | double | float16 | bfloat16 | int8 | uint8, I: int64"});
OCC_ONNX(MaxRoiPool,
    {1, "<pooled_shape: ints, spatial_scale: float = 1.0> (X: T, rois: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<pooled_shape: ints, spatial_scale: float = 1.0> (X: T, rois: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(MaxUnpool,
    {9, "<kernel_shape: ints, pads?: ints, strides?: ints> (X: T1, I: T2, output_shape?: T2) -> (output: T1) where T1: " OCC_TYPES_1 ", T2: int64"},
    {22, "<kernel_shape: ints, pads?: ints, strides?: ints> (X: T1, I: T2, output_shape?: T2) -> (output: T1) where T1: " OCC_TYPES_3 ", T2: int64"});
OCC_ONNX(Mean,
    {1, "<consumed_inputs?: ints> (data_0...: T) -> (mean: T) where T: " OCC_TYPES_1},
    {6, "(data_0...: T) -> (mean: T) where T: " OCC_TYPES_1},
    {13, "(data_0...: T) -> (mean: T) where T: " OCC_TYPES_3});
OCC_ONNX(MeanVarianceNormalization,
    {9, "<axes: ints = [0, 2, 3]> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "<axes: ints = [0, 2, 3]> (X: T) -> (Y: T) where T: " OCC_TYPES_3},
    {29, "<axes: ints = [0, 2, 3], epsilon: float = 1e-09> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(MelWeightMatrix,
    {17, "<output_datatype: int = 1> (num_mel_bins: T1, dft_length: T1, sample_rate: T1, lower_edge_hertz: T2, upper_edge_hertz: T2) -> (output: T3) where T1: int32 | int64, T2: " OCC_TYPES_3 ", T3: " OCC_TYPES_6});
OCC_ONNX(Min,
    {1, "<consumed_inputs?: ints> (data_0...: T) -> (min: T) where T: " OCC_TYPES_1},
    {6, "(data_0...: T) -> (min: T) where T: " OCC_TYPES_1},
    {12, "(data_0...: T) -> (min: T) where T: " OCC_TYPES_5},
    {13, "(data_0...: T) -> (min: T) where T: " OCC_TYPES_6});
OCC_ONNX(Mish,
    {18, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Mod,
    {10, "<fmod: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_5},
    {13, "<fmod: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_6});
OCC_ONNX(Mul,
    {1, "<axis?: int, broadcast: int = 0, consumed_inputs?: ints> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_1},
    {6, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {7, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {13, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_7},
    {14, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_6});
OCC_ONNX(Multinomial,
    {7, "<dtype: int = 6, sample_size: int = 1, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_1 ", T2: int32 | int64"},
    {22, "<dtype: int = 6, sample_size: int = 1, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_3 ", T2: int32 | int64"});
OCC_ONNX(Neg,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: float | double | float16 | int8 | int16 | int32 | int64"},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_39});
OCC_ONNX(NegativeLogLikelihoodLoss,
    {12, "<ignore_index?: int, reduction: string = \"mean\"> (input: T, target: Tind, weight?: T) -> (loss: T) where T: " OCC_TYPES_1 ", Tind: int32 | int64"},
    {22, "<ignore_index?: int, reduction: string = \"mean\"> (input: T, target: Tind, weight?: T) -> (loss: T) where T: " OCC_TYPES_3 ", Tind: int32 | int64"});
OCC_ONNX(NonMaxSuppression,
    {10, "<center_point_box: int = 0> (boxes: float, scores: float, max_output_boxes_per_class?: int64, iou_threshold?: float, score_threshold?: float) -> (selected_indices: int64)"});
OCC_ONNX(NonZero,
    {9, "(X: T) -> (Y: int64) where T: " OCC_TYPES_2},
    {13, "(X: T) -> (Y: int64) where T: " OCC_TYPES_4});
OCC_ONNX(Not,
    {1, "(X: T) -> (Y: T) where T: bool"});
OCC_ONNX(OneHot,
    {9, "<axis: int = -1> (indices: T1, depth: T2, values: T3) -> (output: T3) where T1: " OCC_TYPES_5 ", T2: " OCC_TYPES_5 ", T3: " OCC_TYPES_2},
    {28, "<axis: int = -1> (indices: T1, depth: T2, values: T3) -> (output: T3) where T1: " OCC_TYPES_5 ", T2: " OCC_TYPES_5 ", T3: " OCC_TYPES_4});
OCC_ONNX(Optional,
    {15, "<type?: type_proto> (input?: V) -> (output: O) where V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 "), O: optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 "))"},
    {28, "<type?: type_proto> (input?: V) -> (output: O) where V: " OCC_TYPES_14 " | seq(" OCC_TYPES_14 "), O: optional(" OCC_TYPES_14 ") | optional(seq(" OCC_TYPES_14 "))"});
OCC_ONNX(OptionalGetElement,
    {15, "(input: O) -> (output: V) where O: optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 ")), V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 ")"},
    {18, "(input: O) -> (output: V) where O: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 ")), V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 ")"},
    {28, "(input: O) -> (output: V) where O: " OCC_TYPES_14 " | seq(" OCC_TYPES_14 ") | optional(" OCC_TYPES_14 ") | optional(seq(" OCC_TYPES_14 ")), V: " OCC_TYPES_14 " | seq(" OCC_TYPES_14 ")"});
OCC_ONNX(OptionalHasElement,
    {15, "(input: O) -> (output: B) where O: optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 ")), B: bool"},
    {18, "(input?: O) -> (output: B) where O: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 ") | optional(" OCC_TYPES_2 ") | optional(seq(" OCC_TYPES_2 ")), B: bool"},
    {28, "(input?: O) -> (output: B) where O: " OCC_TYPES_14 " | seq(" OCC_TYPES_14 ") | optional(" OCC_TYPES_14 ") | optional(seq(" OCC_TYPES_14 ")), B: bool"});
OCC_ONNX(Or,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: bool, T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: bool, T1: bool"});
OCC_ONNX(PRelu,
    {1, "<consumed_inputs?: ints> (X: T, slope: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T, slope: T) -> (Y: T) where T: " OCC_TYPES_1},
    {9, "(X: T, slope: T) -> (Y: T) where T: " OCC_TYPES_8},
    {16, "(X: T, slope: T) -> (Y: T) where T: " OCC_TYPES_7});
OCC_ONNX(Pack,
    {29, "<axis: int = -1, bits?: int, group_size?: int, output_type: int = 2, radix?: int> (X: T) -> (Y: TStorage) where T: uint8, TStorage: uint8 | uint32"});
OCC_ONNX(Pad,
    {1, "<mode: string = \"constant\", paddings: ints, value: float = 0.0> (data: T) -> (output: T) where T: " OCC_TYPES_1},
    {2, "<mode: string = \"constant\", pads: ints, value: float = 0.0> (data: T) -> (output: T) where T: " OCC_TYPES_1},
    {11, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T) -> (output: T) where T: " OCC_TYPES_5},
    {13, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T) -> (output: T) where T: " OCC_TYPES_4},
    {18, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T, axes?: Tind) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"},
    {21, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T, axes?: Tind) -> (output: T) where T: " OCC_TYPES_10 ", Tind: int32 | int64"},
    {23, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T, axes?: Tind) -> (output: T) where T: " OCC_TYPES_11 ", Tind: int32 | int64"},
    {24, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T, axes?: Tind) -> (output: T) where T: " OCC_TYPES_9 ", Tind: int32 | int64"},
    {25, "<mode: string = \"constant\"> (data: T, pads: int64, constant_value?: T, axes?: Tind) -> (output: T) where T: " OCC_TYPES_12 ", Tind: int32 | int64"});
OCC_ONNX(Pow,
    {1, "<axis?: int, broadcast: int = 0> (X: T, Y: T) -> (Z: T) where T: " OCC_TYPES_1},
    {7, "(X: T, Y: T) -> (Z: T) where T: " OCC_TYPES_1},
    {12, "(X: T, Y: T1) -> (Z: T) where T: float | double | float16 | int32 | int64, T1: " OCC_TYPES_5},
    {13, "(X: T, Y: T1) -> (Z: T) where T: " OCC_TYPES_40 ", T1: " OCC_TYPES_5},
    {15, "(X: T, Y: T1) -> (Z: T) where T: " OCC_TYPES_40 ", T1: " OCC_TYPES_6});
OCC_ONNX(QLinearConv,
    {10, "<auto_pad: string = \"NOTSET\", dilations?: ints, group: int = 1, kernel_shape?: ints, pads?: ints, strides?: ints> (x: T1, x_scale: float, x_zero_point: T1, w: T2, w_scale: float, w_zero_point: T2, y_scale: float, y_zero_point: T3, B?: T4) -> (y: T3) where T1: int8 | uint8, T2: int8 | uint8, T3: int8 | uint8, T4: int32"});
OCC_ONNX(QLinearMatMul,
    {10, "(a: T1, a_scale: float, a_zero_point: T1, b: T2, b_scale: float, b_zero_point: T2, y_scale: float, y_zero_point: T3) -> (y: T3) where T1: int8 | uint8, T2: int8 | uint8, T3: int8 | uint8"},
    {21, "(a: T1, a_scale: TS, a_zero_point: T1, b: T2, b_scale: TS, b_zero_point: T2, y_scale: TS, y_zero_point: T3) -> (y: T3) where TS: " OCC_TYPES_13 ", T1: " OCC_TYPES_28 ", T2: " OCC_TYPES_28 ", T3: " OCC_TYPES_28});
OCC_ONNX(QuantizeLinear,
    {10, "(x: T1, y_scale: float, y_zero_point?: T2) -> (y: T2) where T1: float | int32, T2: int8 | uint8"},
    {13, "<axis: int = 1> (x: T1, y_scale: float, y_zero_point?: T2) -> (y: T2) where T1: float | int32, T2: int8 | uint8"},
    {19, "<axis: int = 1, saturate: int = 1> (x: T1, y_scale: T1, y_zero_point?: T2) -> (y: T2) where T1: " OCC_TYPES_19 ", T2: " OCC_TYPES_28},
    {21, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0, saturate: int = 1> (x: T1, y_scale: T1, y_zero_point?: T2) -> (y: T2) where T1: " OCC_TYPES_19 ", T2: int8 | int16 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | int4 | uint4"},
    {23, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0, precision: int = 0, saturate: int = 1> (x: T1, y_scale: T2, y_zero_point?: T3) -> (y: T3) where T1: " OCC_TYPES_19 ", T2: " OCC_TYPES_19 ", T3: " OCC_TYPES_41},
    {24, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0, precision: int = 0, saturate: int = 1> (x: T1, y_scale: T2, y_zero_point?: T3) -> (y: T3) where T1: " OCC_TYPES_19 ", T2: " OCC_TYPES_31 ", T3: " OCC_TYPES_41},
    {25, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0, precision: int = 0, saturate: int = 1> (x: T1, y_scale: T2, y_zero_point?: T3) -> (y: T3) where T1: " OCC_TYPES_19 ", T2: " OCC_TYPES_31 ", T3: int8 | int16 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float4e2m1 | int4 | uint4 | int2 | uint2"},
    {28, "<axis: int = 1, block_size: int = 0, output_dtype: int = 0, precision: int = 0, saturate: int = 1> (x: T1, y_scale: T2, y_zero_point?: T3) -> (y: T3) where T1: " OCC_TYPES_19 ", T2: " OCC_TYPES_31 ", T3: int8 | int16 | uint8 | uint16 | float8e4m3fn | float8e4m3fnuz | float8e5m2 | float8e5m2fnuz | float6e2m3 | float6e3m2 | float4e2m1 | int4 | uint4 | int2 | uint2"});
OCC_ONNX(RMSNormalization,
    {23, "<axis: int = -1, epsilon: float = 1e-05, stash_type: int = 1> (X: T, scale: V) -> (Y: V) where T: " OCC_TYPES_3 ", V: " OCC_TYPES_3});
OCC_ONNX(RNN,
    {1, "<activation_alpha?: floats, activation_beta?: floats, activations: strings = [\"Tanh\", \"Tanh\"], clip?: float, direction: string = \"forward\", hidden_size?: int, output_sequence: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {7, "<activation_alpha?: floats, activation_beta?: floats, activations: strings = [\"Tanh\", \"Tanh\"], clip?: float, direction: string = \"forward\", hidden_size?: int> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {14, "<activation_alpha?: floats, activation_beta?: floats, activations: strings = [\"Tanh\", \"Tanh\"], clip?: float, direction: string = \"forward\", hidden_size?: int, layout: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_1 ", T1: int32"},
    {22, "<activation_alpha?: floats, activation_beta?: floats, activations: strings = [\"Tanh\", \"Tanh\"], clip?: float, direction: string = \"forward\", hidden_size?: int, layout: int = 0> (X: T, W: T, R: T, B?: T, sequence_lens?: T1, initial_h?: T) -> (Y?: T, Y_h?: T) where T: " OCC_TYPES_3 ", T1: int32"});
OCC_ONNX(RandomNormal,
    {1, "<dtype: int = 1, mean: float = 0.0, scale: float = 1.0, seed?: float, shape: ints> () -> (output: T) where T: " OCC_TYPES_1},
    {22, "<dtype: int = 1, mean: float = 0.0, scale: float = 1.0, seed?: float, shape: ints> () -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(RandomNormalLike,
    {1, "<dtype?: int, mean: float = 0.0, scale: float = 1.0, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1},
    {22, "<dtype?: int, mean: float = 0.0, scale: float = 1.0, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_4 ", T2: " OCC_TYPES_3});
OCC_ONNX(RandomUniform,
    {1, "<dtype: int = 1, high: float = 1.0, low: float = 0.0, seed?: float, shape: ints> () -> (output: T) where T: " OCC_TYPES_1},
    {22, "<dtype: int = 1, high: float = 1.0, low: float = 0.0, seed?: float, shape: ints> () -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(RandomUniformLike,
    {1, "<dtype?: int, high: float = 1.0, low: float = 0.0, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1},
    {22, "<dtype?: int, high: float = 1.0, low: float = 0.0, seed?: float> (input: T1) -> (output: T2) where T1: " OCC_TYPES_4 ", T2: " OCC_TYPES_3});
OCC_ONNX(Range,
    {11, "(start: T, limit: T, delta: T) -> (output: T) where T: float | double | int16 | int32 | int64"},
    {27, "<stash_type: int = 1> (start: T, limit: T, delta: T) -> (output: T) where T: float | double | float16 | bfloat16 | int16 | int32 | int64"});
OCC_ONNX(Reciprocal,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(ReduceL1,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(ReduceL2,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(ReduceLogSum,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7},
    {28, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_3});
OCC_ONNX(ReduceLogSumExp,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7},
    {28, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_3});
OCC_ONNX(ReduceMax,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {12, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_42},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_29},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_29},
    {20, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_43});
OCC_ONNX(ReduceMean,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(ReduceMin,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {12, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_42},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_29},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_29},
    {20, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_43});
OCC_ONNX(ReduceProd,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(ReduceSum,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(ReduceSumSquare,
    {1, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_8},
    {13, "<axes?: ints, keepdims: int = 1> (data: T) -> (reduced: T) where T: " OCC_TYPES_7},
    {18, "<keepdims: int = 1, noop_with_empty_axes: int = 0> (data: T, axes?: int64) -> (reduced: T) where T: " OCC_TYPES_7});
OCC_ONNX(RegexFullMatch,
    {20, "<pattern?: string> (X: T1) -> (Y: T2) where T1: string, T2: bool"});
OCC_ONNX(Relu,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3},
    {14, "(X: T) -> (Y: T) where T: " OCC_TYPES_39});
OCC_ONNX(Reshape,
    {1, "<consumed_inputs?: ints, shape?: ints> (data: T) -> (reshaped: T) where T: " OCC_TYPES_1},
    {5, "(data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_2},
    {13, "(data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_4},
    {14, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_4},
    {19, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_16},
    {21, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_10},
    {23, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_11},
    {24, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_9},
    {25, "<allowzero: int = 0> (data: T, shape: int64) -> (reshaped: T) where T: " OCC_TYPES_12});
OCC_ONNX(Resize,
    {10, "<mode: string = \"nearest\"> (X: T, scales: float) -> (Y: T) where T: " OCC_TYPES_2},
    {11, "<coordinate_transformation_mode: string = \"half_pixel\", cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, mode: string = \"nearest\", nearest_mode: string = \"round_prefer_floor\"> (X: T1, roi: T2, scales: float, sizes?: int64) -> (Y: T1) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1},
    {13, "<coordinate_transformation_mode: string = \"half_pixel\", cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, mode: string = \"nearest\", nearest_mode: string = \"round_prefer_floor\"> (X: T1, roi?: T2, scales?: float, sizes?: int64) -> (Y: T1) where T1: " OCC_TYPES_4 ", T2: " OCC_TYPES_1},
    {18, "<antialias: int = 0, axes?: ints, coordinate_transformation_mode: string = \"half_pixel\", cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, keep_aspect_ratio_policy: string = \"stretch\", mode: string = \"nearest\", nearest_mode: string = \"round_prefer_floor\"> (X: T1, roi?: T2, scales?: float, sizes?: int64) -> (Y: T1) where T1: " OCC_TYPES_4 ", T2: " OCC_TYPES_1});
OCC_ONNX(ReverseSequence,
    {10, "<batch_axis: int = 1, time_axis: int = 0> (input: T, sequence_lens: int64) -> (Y: T) where T: " OCC_TYPES_2},
    {28, "<batch_axis: int = 1, time_axis: int = 0> (input: T, sequence_lens: int64) -> (Y: T) where T: " OCC_TYPES_4});
OCC_ONNX(RoiAlign,
    {10, "<mode: string = \"avg\", output_height: int = 1, output_width: int = 1, sampling_ratio: int = 0, spatial_scale: float = 1.0> (X: T1, rois: T1, batch_indices: T2) -> (Y: T1) where T1: " OCC_TYPES_1 ", T2: int64"},
    {16, "<coordinate_transformation_mode: string = \"half_pixel\", mode: string = \"avg\", output_height: int = 1, output_width: int = 1, sampling_ratio: int = 0, spatial_scale: float = 1.0> (X: T1, rois: T1, batch_indices: T2) -> (Y: T1) where T1: " OCC_TYPES_1 ", T2: int64"},
    {22, "<coordinate_transformation_mode: string = \"half_pixel\", mode: string = \"avg\", output_height: int = 1, output_width: int = 1, sampling_ratio: int = 0, spatial_scale: float = 1.0> (X: T1, rois: T1, batch_indices: T2) -> (Y: T1) where T1: " OCC_TYPES_3 ", T2: int64"});
OCC_ONNX(RotaryEmbedding,
    {23, "<interleaved: int = 0, num_heads?: int, rotary_embedding_dim: int = 0> (X: T, cos_cache: T, sin_cache: T, position_ids?: M) -> (Y: T) where T: " OCC_TYPES_13 ", M: int64"});
OCC_ONNX(Round,
    {11, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(STFT,
    {17, "<onesided: int = 1> (signal: T1, frame_step: T2, window?: T1, frame_length?: T2) -> (output: T1) where T1: " OCC_TYPES_3 ", T2: int32 | int64"});
OCC_ONNX(Scan,
    {8, "<body: graph, directions?: ints, num_scan_inputs: int> (sequence_lens?: I, initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where I: int64, V: " OCC_TYPES_2},
    {9, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_2},
    {16, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_4},
    {19, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_16},
    {21, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_10},
    {23, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_11},
    {24, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_9},
    {25, "<body: graph, num_scan_inputs: int, scan_input_axes?: ints, scan_input_directions?: ints, scan_output_axes?: ints, scan_output_directions?: ints> (initial_state_and_scan_inputs...: ~V) -> (final_state_and_scan_outputs...: ~V) where V: " OCC_TYPES_12});
OCC_ONNX(Scatter,
    {9, "<axis: int = 0> (data: T, indices: Tind, updates: T) -> (output: T) where T: " OCC_TYPES_2 ", Tind: int32 | int64"},
    {11, NULL});
OCC_ONNX(ScatterElements,
    {11, "<axis: int = 0> (data: T, indices: Tind, updates: T) -> (output: T) where T: " OCC_TYPES_2 ", Tind: int32 | int64"},
    {13, "<axis: int = 0> (data: T, indices: Tind, updates: T) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"},
    {16, "<axis: int = 0, reduction: string = \"none\"> (data: T, indices: Tind, updates: T) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(ScatterND,
    {11, "(data: T, indices: int64, updates: T) -> (output: T) where T: " OCC_TYPES_2},
    {13, "(data: T, indices: int64, updates: T) -> (output: T) where T: " OCC_TYPES_4},
    {16, "<reduction: string = \"none\"> (data: T, indices: int64, updates: T) -> (output: T) where T: " OCC_TYPES_4},
    {29, "<reduction: string = \"none\"> (data: T, indices: Tind, updates: T) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(Selu,
    {1, "<alpha: float = 1.6732, consumed_inputs?: ints, gamma: float = 1.0507> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "<alpha: float = 1.6732632, gamma: float = 1.050701> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<alpha: float = 1.6732632, gamma: float = 1.050701> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(SequenceAt,
    {11, "(input_sequence: S, position: I) -> (tensor: T) where S: seq(" OCC_TYPES_2 "), T: " OCC_TYPES_2 ", I: int32 | int64"});
OCC_ONNX(SequenceConstruct,
    {11, "(inputs...: T) -> (output_sequence: S) where T: " OCC_TYPES_2 ", S: seq(" OCC_TYPES_2 ")"});
OCC_ONNX(SequenceEmpty,
    {11, "<dtype?: int> () -> (output: S) where S: seq(" OCC_TYPES_2 ")"});
OCC_ONNX(SequenceErase,
    {11, "(input_sequence: S, position?: I) -> (output_sequence: S) where S: seq(" OCC_TYPES_2 "), I: int32 | int64"});
OCC_ONNX(SequenceInsert,
    {11, "(input_sequence: S, tensor: T, position?: I) -> (output_sequence: S) where T: " OCC_TYPES_2 ", S: seq(" OCC_TYPES_2 "), I: int32 | int64"});
OCC_ONNX(SequenceLength,
    {11, "(input_sequence: S) -> (length: I) where S: seq(" OCC_TYPES_2 "), I: int64"});
OCC_ONNX(SequenceMap,
    {17, "<body: graph> (input_sequence: S, additional_inputs?...: ~V) -> (out_sequence...: ~S) where S: seq(" OCC_TYPES_2 "), V: " OCC_TYPES_2 " | seq(" OCC_TYPES_2 ")"});
OCC_ONNX(Shape,
    {1, "(data: T) -> (shape: T1) where T: " OCC_TYPES_2 ", T1: int64"},
    {13, "(data: T) -> (shape: T1) where T: " OCC_TYPES_4 ", T1: int64"},
    {15, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_4 ", T1: int64"},
    {19, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_16 ", T1: int64"},
    {21, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_10 ", T1: int64"},
    {23, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_11 ", T1: int64"},
    {24, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_9 ", T1: int64"},
    {25, "<end?: int, start: int = 0> (data: T) -> (shape: T1) where T: " OCC_TYPES_12 ", T1: int64"});
OCC_ONNX(Shrink,
    {9, "<bias: float = 0.0, lambd: float = 0.5> (input: T) -> (output: T) where T: " OCC_TYPES_5});
OCC_ONNX(Sigmoid,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Sign,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_5},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_6});
OCC_ONNX(Sin,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Sinh,
    {9, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Size,
    {1, "(data: T) -> (size: T1) where T: " OCC_TYPES_2 ", T1: int64"},
    {13, "(data: T) -> (size: T1) where T: " OCC_TYPES_4 ", T1: int64"},
    {19, "(data: T) -> (size: T1) where T: " OCC_TYPES_16 ", T1: int64"},
    {21, "(data: T) -> (size: T1) where T: " OCC_TYPES_10 ", T1: int64"},
    {23, "(data: T) -> (size: T1) where T: " OCC_TYPES_11 ", T1: int64"},
    {24, "(data: T) -> (size: T1) where T: " OCC_TYPES_9 ", T1: int64"},
    {25, "(data: T) -> (size: T1) where T: " OCC_TYPES_12 ", T1: int64"});
OCC_ONNX(Slice,
    {1, "<axes?: ints, ends: ints, starts: ints> (data: T) -> (output: T) where T: " OCC_TYPES_2},
    {10, "(data: T, starts: Tind, ends: Tind, axes?: Tind, steps?: Tind) -> (output: T) where T: " OCC_TYPES_2 ", Tind: int32 | int64"},
    {13, "(data: T, starts: Tind, ends: Tind, axes?: Tind, steps?: Tind) -> (output: T) where T: " OCC_TYPES_4 ", Tind: int32 | int64"});
OCC_ONNX(Softmax,
    {1, "<axis: int = 1> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "<axis: int = -1> (input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(SoftmaxCrossEntropyLoss,
    {12, "<ignore_index?: int, reduction: string = \"mean\"> (scores: T, labels: Tind, weights?: T) -> (output: T, log_prob?: T) where T: " OCC_TYPES_1 ", Tind: int32 | int64"},
    {13, "<ignore_index?: int, reduction: string = \"mean\"> (scores: T, labels: Tind, weights?: T) -> (output: T, log_prob?: T) where T: " OCC_TYPES_3 ", Tind: int32 | int64"});
OCC_ONNX(Softplus,
    {1, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Softsign,
    {1, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(SpaceToDepth,
    {1, "<blocksize: int> (input: T) -> (output: T) where T: " OCC_TYPES_2},
    {13, "<blocksize: int> (input: T) -> (output: T) where T: " OCC_TYPES_4},
    {28, "<blocksize: int, mode: string = \"DCR\"> (input: T) -> (output: T) where T: " OCC_TYPES_4});
OCC_ONNX(Split,
    {1, "<axis?: int, split?: ints> (input: T, split?: T) -> (outputs...: T) where T: " OCC_TYPES_1},
    {2, "<axis: int = 0, split?: ints> (input: T) -> (outputs...: T) where T: " OCC_TYPES_2},
    {13, "<axis: int = 0> (input: T, split?: int64) -> (outputs...: T) where T: " OCC_TYPES_4},
    {18, "<axis: int = 0, num_outputs?: int> (input: T, split?: int64) -> (outputs...: T) where T: " OCC_TYPES_4});
OCC_ONNX(SplitToSequence,
    {11, "<axis: int = 0, keepdims: int = 1> (input: T, split?: I) -> (output_sequence: S) where T: " OCC_TYPES_2 ", I: int32 | int64, S: seq(" OCC_TYPES_2 ")"},
    {24, "<axis: int = 0, keepdims: int = 1> (input: T, split?: I) -> (output_sequence: S) where T: " OCC_TYPES_4 ", I: int32 | int64, S: seq(" OCC_TYPES_4 ")"});
OCC_ONNX(Sqrt,
    {1, "<consumed_inputs?: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {6, "(X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {13, "(X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Squeeze,
    {1, "<axes?: ints> (data: T) -> (squeezed: T) where T: " OCC_TYPES_2},
    {13, "(data: T, axes?: int64) -> (squeezed: T) where T: " OCC_TYPES_4},
    {21, "(data: T, axes?: int64) -> (squeezed: T) where T: " OCC_TYPES_10},
    {23, "(data: T, axes?: int64) -> (squeezed: T) where T: " OCC_TYPES_11},
    {24, "(data: T, axes?: int64) -> (squeezed: T) where T: " OCC_TYPES_9},
    {25, "(data: T, axes?: int64) -> (squeezed: T) where T: " OCC_TYPES_12});
OCC_ONNX(StringConcat,
    {20, "(X: T, Y: T) -> (Z: T) where T: string"});
OCC_ONNX(StringNormalizer,
    {10, "<case_change_action: string = \"NONE\", is_case_sensitive: int = 0, locale?: string, stopwords?: strings> (X: string) -> (Y: string)"});
OCC_ONNX(StringSplit,
    {20, "<delimiter?: string, maxsplit?: int> (X: T1) -> (Y: T2, Z: T3) where T1: string, T2: string, T3: int64"});
OCC_ONNX(Sub,
    {1, "<axis?: int, broadcast: int = 0, consumed_inputs?: ints> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_1},
    {6, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {7, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_8},
    {13, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_7},
    {14, "(A: T, B: T) -> (C: T) where T: " OCC_TYPES_6});
OCC_ONNX(Sum,
    {1, "<consumed_inputs?: ints> (data_0...: T) -> (sum: T) where T: " OCC_TYPES_1},
    {6, "(data_0...: T) -> (sum: T) where T: " OCC_TYPES_1},
    {13, "(data_0...: T) -> (sum: T) where T: " OCC_TYPES_3});
OCC_ONNX(SwiGLU,
    {28, "<alpha: float = 1.0> (A: T, B: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Swish,
    {24, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Tan,
    {7, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {22, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(Tanh,
    {1, "<consumed_inputs?: ints> (input: T) -> (output: T) where T: " OCC_TYPES_1},
    {6, "(input: T) -> (output: T) where T: " OCC_TYPES_1},
    {13, "(input: T) -> (output: T) where T: " OCC_TYPES_3});
OCC_ONNX(TensorScatter,
    {24, "<axis: int = -2, mode: string = \"linear\"> (past_cache: T, update: T, write_indices?: int64) -> (present_cache: T) where T: " OCC_TYPES_9});
OCC_ONNX(TfIdfVectorizer,
    {9, "<max_gram_length: int, max_skip_count: int, min_gram_length: int, mode: string, ngram_counts: ints, ngram_indexes: ints, pool_int64s?: ints, pool_strings?: strings, weights?: floats> (X: T) -> (Y: T1) where T: int32 | int64 | string, T1: float"});
OCC_ONNX(ThresholdedRelu,
    {10, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_1},
    {22, "<alpha: float = 1.0> (X: T) -> (Y: T) where T: " OCC_TYPES_3});
OCC_ONNX(Tile,
    {1, "(input: T, tiles: T, axis: T) -> (output: T) where T: " OCC_TYPES_1 ", T1: int64"},
    {6, "(input: T, repeats: T1) -> (output: T) where T: " OCC_TYPES_2 ", T1: int64"},
    {13, "(input: T, repeats: T1) -> (output: T) where T: " OCC_TYPES_4 ", T1: int64"});
OCC_ONNX(TopK,
    {1, "<axis: int = -1, k: int> (X: T) -> (Values: T, Indices: I) where T: " OCC_TYPES_1 ", I: int64"},
    {10, "<axis: int = -1> (X: T, K: int64) -> (Values: T, Indices: I) where T: " OCC_TYPES_1 ", I: int64"},
    {11, "<axis: int = -1, largest: int = 1, sorted: int = 1> (X: T, K: int64) -> (Values: T, Indices: I) where T: " OCC_TYPES_5 ", I: int64"},
    {24, "<axis: int = -1, largest: int = 1, sorted: int = 1> (X: T, K: int64) -> (Values: T, Indices: I) where T: " OCC_TYPES_6 ", I: int64"});
OCC_ONNX(Transpose,
    {1, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_2},
    {13, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_4},
    {21, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_10},
    {23, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_11},
    {24, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_9},
    {25, "<perm?: ints> (data: T) -> (transposed: T) where T: " OCC_TYPES_12});
OCC_ONNX(Trilu,
    {14, "<upper: int = 1> (input: T, k?: int64) -> (output: T) where T: " OCC_TYPES_4});
OCC_ONNX(Unique,
    {11, "<axis?: int, sorted: int = 1> (X: T) -> (Y: T, indices?: int64, inverse_indices?: int64, counts?: int64) where T: " OCC_TYPES_2},
    {28, "<axis?: int, sorted: int = 1> (X: T) -> (Y: T, indices?: int64, inverse_indices?: int64, counts?: int64) where T: " OCC_TYPES_4});
OCC_ONNX(Unpack,
    {29, "<axis: int = -1, bits?: int, group_size?: int, radix?: int> (X: TStorage, count: int64) -> (Y: T) where T: uint8, TStorage: uint8 | uint32"});
OCC_ONNX(Unsqueeze,
    {1, "<axes: ints> (data: T) -> (expanded: T) where T: " OCC_TYPES_2},
    {13, "(data: T, axes: int64) -> (expanded: T) where T: " OCC_TYPES_4},
    {21, "(data: T, axes: int64) -> (expanded: T) where T: " OCC_TYPES_10},
    {23, "(data: T, axes: int64) -> (expanded: T) where T: " OCC_TYPES_11},
    {24, "(data: T, axes: int64) -> (expanded: T) where T: " OCC_TYPES_9},
    {25, "(data: T, axes: int64) -> (expanded: T) where T: " OCC_TYPES_12});
OCC_ONNX(Upsample,
    {1, "<height_scale: float, mode: string = \"nearest\", width_scale: float> (X: T) -> (Y: T) where T: float | double | float16 | int32 | int64 | bool"},
    {7, "<mode: string = \"nearest\", scales: floats> (X: T) -> (Y: T) where T: " OCC_TYPES_2},
    {9, "<mode: string = \"nearest\"> (X: T, scales: float) -> (Y: T) where T: " OCC_TYPES_2},
    {10, NULL});
OCC_ONNX(Where,
    {9, "(condition: B, X: T, Y: T) -> (output: T) where B: bool, T: " OCC_TYPES_2},
    {16, "(condition: B, X: T, Y: T) -> (output: T) where B: bool, T: " OCC_TYPES_4});
OCC_ONNX(Xor,
    {1, "<axis?: int, broadcast: int = 0> (A: T, B: T) -> (C: T1) where T: bool, T1: bool"},
    {7, "(A: T, B: T) -> (C: T1) where T: bool, T1: bool"});
OCC_ML(ArrayFeatureExtractor,
    {1, "(X: T, Y: int64) -> (Z: T) where T: " OCC_TYPES_44});
OCC_ML(Binarizer,
    {1, "<threshold: float = 0.0> (X: T) -> (Y: T) where T: " OCC_TYPES_15});
OCC_ML(CastMap,
    {1, "<cast_to: string = \"TO_FLOAT\", map_form: string = \"DENSE\", max_map: int = 1> (X: T1) -> (Y: T2) where T1: map(int64, float) | map(int64, string), T2: " OCC_TYPES_32});
OCC_ML(CategoryMapper,
    {1, "<cats_int64s?: ints, cats_strings?: strings, default_int64: int = -1, default_string: string = \"_Unused\"> (X: T1) -> (Y: T2) where T1: int64 | string, T2: int64 | string"});
OCC_ML(DictVectorizer,
    {1, "<int64_vocabulary?: ints, string_vocabulary?: strings> (X: T1) -> (Y: T2) where T1: map(int64, double) | map(int64, float) | map(int64, string) | map(string, double) | map(string, float) | map(string, int64), T2: float | double | int64 | string"});
OCC_ML(FeatureVectorizer,
    {1, "<inputdimensions?: ints> (X...: T1) -> (Y: float) where T1: " OCC_TYPES_15});
OCC_ML(Imputer,
    {1, "<imputed_value_floats?: floats, imputed_value_int64s?: ints, replaced_value_float: float = 0.0, replaced_value_int64: int = 0> (X: T) -> (Y: T) where T: " OCC_TYPES_15});
OCC_ML(LabelEncoder,
    {1, "<classes_strings?: strings, default_int64: int = -1, default_string: string = \"_Unused\"> (X: T1) -> (Y: T2) where T1: int64 | string, T2: int64 | string"},
    {2, "<default_float: float = -0.0, default_int64: int = -1, default_string: string = \"_Unused\", keys_floats?: floats, keys_int64s?: ints, keys_strings?: strings, values_floats?: floats, values_int64s?: ints, values_strings?: strings> (X: T1) -> (Y: T2) where T1: " OCC_TYPES_32 ", T2: " OCC_TYPES_32},
    {4, "<default_float: float = -0.0, default_int64: int = -1, default_string: string = \"_Unused\", default_tensor?: tensor, keys_floats?: floats, keys_int64s?: ints, keys_strings?: strings, keys_tensor?: tensor, values_floats?: floats, values_int64s?: ints, values_strings?: strings, values_tensor?: tensor> (X: T1) -> (Y: T2) where T1: " OCC_TYPES_45 ", T2: " OCC_TYPES_45});
OCC_ML(LinearClassifier,
    {1, "<classlabels_ints?: ints, classlabels_strings?: strings, coefficients: floats, intercepts?: floats, multi_class: int = 0, post_transform: string = \"NONE\"> (X: T1) -> (Y: T2, Z: float) where T1: " OCC_TYPES_15 ", T2: int64 | string"});
OCC_ML(LinearRegressor,
    {1, "<coefficients?: floats, intercepts?: floats, post_transform: string = \"NONE\", targets: int = 1> (X: T) -> (Y: float) where T: " OCC_TYPES_15});
OCC_ML(Normalizer,
    {1, "<norm: string = \"MAX\"> (X: T) -> (Y: float) where T: " OCC_TYPES_15});
OCC_ML(OneHotEncoder,
    {1, "<cats_int64s?: ints, cats_strings?: strings, zeros: int = 1> (X: T) -> (Y: float) where T: " OCC_TYPES_44});
OCC_ML(SVMClassifier,
    {1, "<classlabels_ints?: ints, classlabels_strings?: strings, coefficients?: floats, kernel_params?: floats, kernel_type: string = \"LINEAR\", post_transform: string = \"NONE\", prob_a?: floats, prob_b?: floats, rho?: floats, support_vectors?: floats, vectors_per_class?: ints> (X: T1) -> (Y: T2, Z: float) where T1: " OCC_TYPES_15 ", T2: int64 | string"});
OCC_ML(SVMRegressor,
    {1, "<coefficients?: floats, kernel_params?: floats, kernel_type: string = \"LINEAR\", n_supports: int = 0, one_class: int = 0, post_transform: string = \"NONE\", rho?: floats, support_vectors?: floats> (X: T) -> (Y: float) where T: " OCC_TYPES_15});
OCC_ML(Scaler,
    {1, "<offset?: floats, scale?: floats> (X: T) -> (Y: float) where T: " OCC_TYPES_15});
OCC_ML(TreeEnsemble,
    {5, "<aggregate_function: int = 1, leaf_targetids: ints, leaf_weights: tensor, membership_values?: tensor, n_targets?: int, nodes_falseleafs: ints, nodes_falsenodeids: ints, nodes_featureids: ints, nodes_hitrates?: tensor, nodes_missing_value_tracks_true?: ints, nodes_modes: tensor, nodes_splits: tensor, nodes_trueleafs: ints, nodes_truenodeids: ints, post_transform: int = 0, tree_roots: ints> (X: T) -> (Y: T) where T: " OCC_TYPES_1});
OCC_ML(TreeEnsembleClassifier,
    {1, "<base_values?: floats, class_ids?: ints, class_nodeids?: ints, class_treeids?: ints, class_weights?: floats, classlabels_int64s?: ints, classlabels_strings?: strings, nodes_falsenodeids?: ints, nodes_featureids?: ints, nodes_hitrates?: floats, nodes_missing_value_tracks_true?: ints, nodes_modes?: strings, nodes_nodeids?: ints, nodes_treeids?: ints, nodes_truenodeids?: ints, nodes_values?: floats, post_transform: string = \"NONE\"> (X: T1) -> (Y: T2, Z: float) where T1: " OCC_TYPES_15 ", T2: int64 | string"},
    {3, "<base_values?: floats, base_values_as_tensor?: tensor, class_ids?: ints, class_nodeids?: ints, class_treeids?: ints, class_weights?: floats, class_weights_as_tensor?: tensor, classlabels_int64s?: ints, classlabels_strings?: strings, nodes_falsenodeids?: ints, nodes_featureids?: ints, nodes_hitrates?: floats, nodes_hitrates_as_tensor?: tensor, nodes_missing_value_tracks_true?: ints, nodes_modes?: strings, nodes_nodeids?: ints, nodes_treeids?: ints, nodes_truenodeids?: ints, nodes_values?: floats, nodes_values_as_tensor?: tensor, post_transform: string = \"NONE\"> (X: T1) -> (Y: T2, Z: float) where T1: " OCC_TYPES_15 ", T2: int64 | string"},
    {5, NULL});
OCC_ML(TreeEnsembleRegressor,
    {1, "<aggregate_function: string = \"SUM\", base_values?: floats, n_targets?: int, nodes_falsenodeids?: ints, nodes_featureids?: ints, nodes_hitrates?: floats, nodes_missing_value_tracks_true?: ints, nodes_modes?: strings, nodes_nodeids?: ints, nodes_treeids?: ints, nodes_truenodeids?: ints, nodes_values?: floats, post_transform: string = \"NONE\", target_ids?: ints, target_nodeids?: ints, target_treeids?: ints, target_weights?: floats> (X: T) -> (Y: float) where T: " OCC_TYPES_15},
    {3, "<aggregate_function: string = \"SUM\", base_values?: floats, base_values_as_tensor?: tensor, n_targets?: int, nodes_falsenodeids?: ints, nodes_featureids?: ints, nodes_hitrates?: floats, nodes_hitrates_as_tensor?: tensor, nodes_missing_value_tracks_true?: ints, nodes_modes?: strings, nodes_nodeids?: ints, nodes_treeids?: ints, nodes_truenodeids?: ints, nodes_values?: floats, nodes_values_as_tensor?: tensor, post_transform: string = \"NONE\", target_ids?: ints, target_nodeids?: ints, target_treeids?: ints, target_weights?: floats, target_weights_as_tensor?: tensor> (X: T) -> (Y: float) where T: " OCC_TYPES_15},
    {5, NULL});
OCC_ML(ZipMap,
    {1, "<classlabels_int64s?: ints, classlabels_strings?: strings> (X: float) -> (Z: T) where T: seq(map(int64, float)) | seq(map(string, float))"});
OCC_PREVIEW(FlexAttention,
    {1, "<prob_mod?: graph, scale?: float, score_mod?: graph, softmax_precision?: int> (Q: T1, K: T1, V: T1) -> (Y: T1) where T1: " OCC_TYPES_3});
OCC_TRAINING(Adagrad,
    {1, "<decay_factor: float = 0.0, epsilon: float = 1e-06, norm_coefficient: float = 0.0> (R: T1, T: T2, inputs...: ~T3) -> (outputs...: ~T3) where T1: float | double, T2: int64, T3: float | double"});
OCC_TRAINING(Adam,
    {1, "<alpha: float = 0.9, beta: float = 0.999, epsilon: float = 1e-06, norm_coefficient: float = 0.0, norm_coefficient_post: float = 0.0> (R: T1, T: T2, inputs...: ~T3) -> (outputs...: ~T3) where T1: float | double, T2: int64, T3: float | double"});
OCC_TRAINING(Gradient,
    {1, "<xs: strings, y: string, zs?: strings> (Inputs...: ~T1) -> (Outputs...: ~T2) where T1: " OCC_TYPES_2 ", T2: " OCC_TYPES_1});
OCC_TRAINING(Momentum,
    {1, "<alpha: float, beta: float, mode: string, norm_coefficient: float> (R: T1, T: T2, inputs...: ~T3) -> (outputs...: ~T3) where T1: float | double, T2: int64, T3: float | double"});
/* clang-format on */

#endif
