"""Nodes that break a rule of the spec, and some that bend one in a way that exporters do."""

import numpy as np
import pytest
from onnx import TensorProto, numpy_helper

from support import check_op, op_model, parse_model, random, refusal

ML = "ai.onnx.ml::"
IMAGE, FILTERS, MATRIX = random(1, 2, 4, 4), random(2, 2, 3, 3), random(2, 3)
HEADS, CODES = random(1, 2, 3, 4), random(2, 2, dtype=np.uint8)
ONE, ZERO = np.float32(1), np.int64(0)
WORDS = np.array([[["a", "b"], ["c", "d"]]], object)


def ints(*values):
    return np.array(values, np.int64)


def rule(words, op, *operands, **node):
    if op.startswith(ML):
        node.setdefault("opset", 1)
    return pytest.param(words, op, operands, node, id=f"{op}, {words}")


LINEAR = {"q_num_heads": 1, "kv_num_heads": 1, "update_rule": "linear", "outputs": 2, "opset": 27}
MACHINE = {"coefficients": [1.0] * 3, "rho": [0.0]}
GRAMS = {"min_gram_length": 1, "max_gram_length": 1, "max_skip_count": 0, "mode": "TF"}
GRAMS |= {"ngram_counts": [0], "pool_int64s": [1, 2], "ngram_indexes": [0, 1]}
STUMP = {"nodes_treeids": [0], "nodes_modes": ["LEAF"], "nodes_values": [0.0], "n_targets": 1}
STUMP |= {"nodes_truenodeids": [0], "nodes_falsenodeids": [0], "opset": 3}

# fmt: off
RANKS = [
    rule("min must be a scalar", "Clip", MATRIX, random(1, 1)),
    rule("axis must be a scalar", "CumSum", MATRIX, ints([0])),
    rule("k must be a scalar", "Trilu", MATRIX, ints([0])),
    rule("K must be a scalar", "TopK", MATRIX, ints([1]), outputs=2),
    rule("limit must be a scalar", "Range", ONE, random(1, 1), ONE),
    rule("ratio must be a scalar", "Dropout", MATRIX, random(1, 1)),
    rule("depth must be a scalar", "OneHot", ints(1), ints([3]), random(2)),
    rule("axis must be a scalar", "DFT", random(1, 4, 1), None, ints([1])),
    rule("size must be a scalar", "HannWindow", ints([4])),
    rule("whole tensor must be a scalar", "QuantizeLinear", MATRIX, random(1, 1)),
    rule("pads must have rank 1", "Pad", MATRIX, ints([0, 0], [0, 0])),
    rule("split must have rank 1", "Split", random(4), ints([2, 2]), outputs=2),
    rule("must be a list", "Reshape", MATRIX, np.int64(6)),
    rule("must be a list", "Tile", random(3), np.int64(2)),
    rule("must be a list", "ConstantOfShape", np.int64(2)),
    rule("must be a list", "ReduceSum", MATRIX, ZERO),
    rule("must be a list", "Slice", MATRIX, ZERO, ZERO),
    rule("A must have rank 1 or more", "Gemm", ONE, MATRIX, opset=29),
    rule("past_value must have rank 4", "Attention", *[HEADS] * 3, None, HEADS, random(2),
         opset=23),
    rule("must have rank 1 or 2", ML + "Normalizer", ONE),
    rule("keys_tensor must have rank 1", ML + "LabelEncoder", ints(1), values_int64s=[1, 2],
         keys_tensor=numpy_helper.from_array(ints([1, 2])), opset=4),
]
SHAPES = [
    rule("without broadcast", "Add", MATRIX, random(3), opset=6),
    rule("does not broadcast to [3]", "Add", random(3), MATRIX, broadcast=1, opset=6),
    rule("before opset 8", "Sum", MATRIX, random(3), opset=7),
    rule("both a 0 and a -1", "Reshape", random(0, 3), ints(0, -1), allowzero=1),
    rule("must keep the batch and channels", "MaxUnpool", IMAGE, np.zeros(IMAGE.shape, np.int64),
         ints(1, 3, 8, 8), kernel_shape=[2, 2]),
    rule("scale must have the shape [2]", "GroupNormalization", IMAGE, random(1, 2), random(2),
         num_groups=2, opset=18),
    rule("q_num_heads is 3", "Attention", *[HEADS] * 3, q_num_heads=3, kv_num_heads=2, opset=23),
    rule("sin_cache must have the shape [5,2]", "RotaryEmbedding", HEADS, random(5, 2),
         random(6, 2), ints([0, 1, 2]), opset=23),
    rule("are empty", "LinearAttention", random(1, 2, 0), random(1, 2, 0), random(1, 2, 4),
         **LINEAR),
    rule("ellipses for 2 and for 1", "Einsum", random(2, 3, 4), random(3, 4), equation="...i,...i"),
    rule("must not overlap", "Col2Im", WORDS, ints(1, 3), ints(1, 2)),
]
ATTRIBUTES = [
    rule("keepdims is 2", "ReduceSum", MATRIX, keepdims=2),
    rule("largest is 2", "TopK", MATRIX, ints(1), largest=2, outputs=2),
    rule("detect_negative is 2", "IsInf", MATRIX, detect_negative=2),
    rule("training_mode is 2", "BatchNormalization", IMAGE, *[random(2)] * 4, training_mode=2),
    rule("pooled_shape is [0,3]", "MaxRoiPool", IMAGE, random(1, 5), pooled_shape=[0, 3]),
    rule("ceil_mode is -1", "MaxPool", IMAGE, kernel_shape=[2, 2], ceil_mode=-1),
    rule("pads must not be given", "Conv", IMAGE, FILTERS, pads=[1] * 4, auto_pad="VALID"),
    rule("pads must not be given", "ConvTranspose", IMAGE, FILTERS, pads=[1] * 4,
         auto_pad="SAME_UPPER"),
    rule("storage_order is 2", "MaxPool", IMAGE, kernel_shape=[2, 2], storage_order=2, outputs=2),
    rule("strides has 1 value", "MaxUnpool", IMAGE, np.zeros(IMAGE.shape, np.int64),
         ints(1, 2, 8, 8), kernel_shape=[2, 2], strides=[2]),
    rule("from -2 to 2", "Flatten", MATRIX, axis=3),
    rule("one of split and num_outputs", "Split", random(4), outputs=2),
    rule("one of split and num_outputs", "Split", random(4), ints(2, 2), outputs=2, num_outputs=2),
    rule("fmod must be 1", "Mod", MATRIX, MATRIX),
    rule("fmod is 2", "Mod", CODES, CODES, fmod=2),
    rule("round_mode is 'even'", "Cast", MATRIX, to=TensorProto.FLOAT, round_mode="even", opset=24),
    rule("one length", ML + "Scaler", MATRIX, scale=[1.0], offset=[1.0, 2.0, 3.0]),
    rule("kernel_type is 'CUBIC'", ML + "SVMRegressor", MATRIX, kernel_type="CUBIC", **MACHINE),
    rule("kernel_params has 1", ML + "SVMRegressor", MATRIX, kernel_params=[1.0], **MACHINE),
    rule("prob_a and prob_b", ML + "SVMClassifier", MATRIX, classlabels_ints=[0], prob_b=[1.0],
         outputs=2, **MACHINE),
    rule("only one of nodes_values and", ML + "TreeEnsembleRegressor", MATRIX,
         nodes_values_as_tensor=numpy_helper.from_array(random(1)), **STUMP),
    rule("weights has 1 value", "TfIdfVectorizer", ints(1), weights=[1.0], **GRAMS),
]
TYPES = [
    rule("would be of type int4", "EyeLike", MATRIX, dtype=TensorProto.INT4),
    rule("dtype is float", "Multinomial", MATRIX, dtype=TensorProto.FLOAT),
    rule("output_datatype is bool", "HannWindow", np.int64(4), output_datatype=TensorProto.BOOL),
    rule("output_datatype is int4", "MelWeightMatrix", *ints(4, 16, 8000), ONE, ONE,
         output_datatype=TensorProto.INT4),
    rule("real number or a bool", "ConstantOfShape", ints(2),
         value=numpy_helper.from_array(np.array(["a"], object))),
    rule("output_dtype is float", "QuantizeLinear", MATRIX, ONE, output_dtype=TensorProto.FLOAT),
    rule("precision is string", "QuantizeLinear", MATRIX, ONE, precision=TensorProto.STRING,
         opset=23),
    rule("output_dtype is int64", "DequantizeLinear", CODES, ONE, output_dtype=TensorProto.INT64,
         opset=23),
    rule("output_dtype is int64", "DequantizePacked", np.zeros(18, np.uint8), format="gguf:q4_0",
         shape=[32], output_dtype=TensorProto.INT64, opset=29),
    rule("stash_type is int64", "LayerNormalization", MATRIX, random(3), stash_type=7),
    rule("stash_type is int64", "RMSNormalization", MATRIX, random(3), stash_type=7, opset=23),
    rule("stash_type is int64", "GroupNormalization", IMAGE, random(2), random(2), num_groups=2,
         stash_type=7),
    rule("stash_type is int64", "Range", ONE, ONE, ONE, stash_type=7, opset=27),
    rule("needs imputed_value_floats", ML + "Imputer", MATRIX, imputed_value_int64s=[1]),
]
# fmt: on


@pytest.mark.parametrize(("words", "op", "operands", "node"), RANKS + SHAPES + ATTRIBUTES + TYPES)
def test_a_broken_rule_is_named_with_its_node(words, op, operands, node):
    said = refusal(op_model(op, *operands, constant=range(1, len(operands)), **node)[0])
    assert f"node 'node' ({op}, opset" in said
    assert words in said


@pytest.mark.parametrize("name", ["scan_input_directions", "scan_output_directions"])
def test_a_scan_goes_one_of_two_ways(name):
    body = "step (float e) => (o) { o = Neg(e) }"
    scan = f"Scan<num_scan_inputs = 1, {name} = [2], body = {body}>"
    graph = f"g (float[3] x) => (y) {{ y = {scan}(x) }}"
    assert f"{name} has the value 2" in refusal(parse_model(graph))


@pytest.mark.parametrize(
    ("op", "operands", "node"),
    [
        ("Clip", [MATRIX, random(1)], {}),
        ("Expand", [MATRIX, np.int64(3)], {}),
        ("Unsqueeze", [MATRIX, ZERO], {}),
        ("MaxPool", [IMAGE], {"kernel_shape": [2, 2], "pads": [1] * 4, "auto_pad": "VALID"}),
        ("ReduceSum", [MATRIX], {"axes": [-1], "opset": 9}),
    ],
)
def test_what_onnx_runtime_lets_pass(op, operands, node):
    check_op(op, *operands, constant=[1], **node)


def test_pads_of_zero_may_go_with_auto_pad():
    x, one = random(1, 1, 4), np.ones((1, 1, 1), np.float32)
    check_op("Conv", x, one, pads=[0, 0], auto_pad="SAME_UPPER", expected=[x])
