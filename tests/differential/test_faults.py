"""For each known fault, a node whose result is worked out from the spec.

onnxcc must give that result. Each reference that is blamed must not, or the fault has been mended.
"""

from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto, numpy_helper, shape_inference, version_converter
from onnx.reference import ReferenceEvaluator

from differential.faults import EVALUATOR, FAULTS
from support import assert_same, check, op_model, reference

TOLERANCE = 1e-6
MOST = np.iinfo(np.int64).max


@dataclass
class Example:
    words: str  # of the fault's reason
    op: str
    operands: list[Any]
    expected: list[Any]
    node: dict[str, Any]


def floats(*values):
    return np.array(values, np.float32)


def ints(*values):
    return np.array(values, np.int64)


def strings(*values):
    return np.array(values, object)


def row(*values):
    return floats(*values).reshape(1, 1, -1)


def image(*values):
    return row(*values)[None]


def tokens(*values):
    return floats(*values).reshape(1, 1, -1, 1)


def example(words, op, operands, *expected, **node):
    return Example(words, op, operands, list(expected), node)


CROP = {"coordinate_transformation_mode": "tf_crop_and_resize", "mode": "linear"}
CEIL = {"ceil_mode": 1, "count_include_pad": 1}
ONE, INFINITY = np.ones((1, 1, 1), np.float32), np.float16([np.inf])
NIBBLES = floats(0.5, 1, 6).astype(ml_dtypes.float4_e2m1fn)
GRID = strings(["a", "b"], ["c", "d"])

# fmt: off
EXAMPLES = [
    example("run of strings", "Gather", [GRID, ints(1)], GRID[1:]),
    example("keeps its size", "Resize",
            [image(0, 4, 8), floats(0, 0, 0, 0, 1, 1, 1, 0.5), None, ints(1, 1, 1, 3)],
            image(0, 2, 4), **CROP),
    # The first position is (0 + 0.5) * 65 / 5 - 0.5 = 6.
    example("exactly on a pixel", "Resize", [floats(*range(65)), None, None, ints(5)],
            floats(6, 19, 32, 45, 58), nearest_mode="floor"),
    example("float16 NaN", "Sign", [np.float16([np.nan])], np.float16([np.nan])),
    example("before the first element", "Slice",
            [floats(1, 2), ints(-9), ints(-9), ints(0), ints(-1)], floats(1)),
    example("one by one", "Unsqueeze", [floats(1, 2)], floats(1, 2).reshape(1, 1, 2),
            axes=[1, 0], opset=11),
    # The query is at position 1, so it takes the mean of the first two values.
    example("a lone query", "Attention",
            [tokens(0), tokens(0, 0), tokens(4, 9), None, tokens(0), tokens(2)],
            tokens(3), tokens(0, 0, 0), tokens(2, 4, 9), is_causal=1, outputs=3, opset=23),
    example("raw scores", "Attention", [tokens(2), tokens(3), tokens(5)],
            tokens(5), tokens(3), tokens(5), tokens(6), softcap=1.0, outputs=4, opset=23),
    example("a lone sample", "BatchNormalization",
            [floats([50.1]), floats(2), floats(0.3), floats(50.1), floats(1)],
            floats([0.3]), floats(50.1), floats(0.9), training_mode=1, outputs=3),
    example("a scalar gives", "NonZero", [np.float32(2)], np.zeros((0, 1), np.int64)),
    example("float's default bounds", "Clip", [INFINITY], np.float16([65504]), opset=1),
    example("a negative pad", "LpPool", [row(1, 2, 3, 4, 5, 6)], row(1, 4),
            kernel_shape=[1], strides=[3], auto_pad="SAME_UPPER"),
    example("a short output", "ConvTranspose", [row(1, 2), ONE], row(1, 0, 0, 2, 0, 0),
            strides=[3], auto_pad="SAME_UPPER"),
    example("with `VALID`", "MaxPool", [row(1, 2, 3)], row(2),
            kernel_shape=[2], strides=[2], auto_pad="VALID", ceil_mode=1),
    example("a dilated window", "AveragePool", [row(1, 2, 3, 4)], row(2, 1.5),
            kernel_shape=[2], strides=[2], dilations=[2], **CEIL),
    example("shifts the windows", "AveragePool", [row(1, 2, 3, 4)], row(2, 4),
            kernel_shape=[3], strides=[3], ceil_mode=1),
    example("the indices are wrong", "MaxPool", [floats([[1, 2, 3], [6, 5, 4]])],
            floats([[2, 3], [6, 5]]), ints([[1, 2], [3, 4]]), kernel_shape=[2], outputs=2),
    example("still packed", "Constant", [], NIBBLES, value=numpy_helper.from_array(NIBBLES),
            opset=23),
    example("no floats", "ReduceMean", [floats()], floats(np.nan)),
    example("no integers", "ReduceMean", [ints()], ints(0)),
    example("the largest integer", "Slice", [floats(1, 2), ints(1), ints(MOST), ints(0), ints(-1)],
            floats()),
    example("has no pieces", "StringSplit", [strings("", "a,")], strings(["", ""], ["a", ""]),
            ints(1, 2), delimiter=",", outputs=2),
    example("`axis` is ignored", "Add", [floats([0, 0], [0, 0]), floats(1, 2)],
            floats([1, 1], [2, 2]), broadcast=1, axis=0, opset=6),
    example("a whole float", "Cast", [floats(1, 2.5)], strings("1", "2.5"), to=TensorProto.STRING),
    example("an omitted bound", "Clip", [INFINITY], np.float16([65504])),
    example("strings are padded", "Pad", [strings("a"), ints(0, 1)], strings("a", "")),
    example("strings are padded", "Trilu", [GRID], strings(["a", "b"], ["", "d"])),
    example("strings are padded", "CenterCropPad", [strings("a"), ints(3)], strings("", "a", "")),
    example("strings are padded", "GridSample", [GRID[None, None], floats([[[1, 1], [9, 9]]])],
            strings([[["d", ""]]]), mode="nearest", align_corners=1),
    example("`clip`", "RNN", [row(3), ONE, ONE], image(np.tanh(0.5)), hidden_size=1, clip=0.5),
    example("an integer input's type", "ai.onnx.ml::LinearRegressor", [ints([1, 2])],
            floats([1.25]), coefficients=[0.5, 0.25], intercepts=[0.25], opset=1),
    example("more precise defaults", "Selu", [floats(-99)], floats(-1.6732 * 1.0507), opset=1),
    example("in a list", "Optional", [floats(1, 2)], floats(1, 2)),
    # 2049 becomes 2048 as a float16.
    example("the scale's type", "QuantizeLinear", [floats(2049), np.float16(1), np.int16(0)],
            np.int16([2048]), opset=23),
    example("imaginary parts", "Resize", [np.complex64([1j, 2]), None, None, ints(4)],
            np.complex64([1j, 1j, 2, 2])),
]
# fmt: on

each_example = pytest.mark.parametrize("each", EXAMPLES, ids=lambda x: f"{x.op}, {x.words}")


def fault_of(each):
    (fault,) = [fault for fault in FAULTS if each.words in fault.reason]
    assert each.op.rpartition("::")[2] in fault.operators.split()
    return fault


def model_of(each):
    model, inputs = op_model(each.op, *each.operands, **each.node)
    if each.op == "Optional":  # an output is taken for a tensor unless it is declared
        model = shape_inference.infer_shapes(model)
    return model, inputs


def ask(source, model, inputs):
    if source == EVALUATOR:
        return ReferenceEvaluator(model).run(None, inputs)
    if model.opset_import[0].version < 7:
        model.opset_import[0].version = 6
        model = version_converter.convert_version(model, 7)
    return reference(model, inputs)


def test_every_fault_has_an_example():
    assert [fault.reason for fault in FAULTS if fault not in map(fault_of, EXAMPLES)] == []


@each_example
def test_onnxcc_follows_the_spec(each):
    check(*model_of(each), expected=each.expected, rtol=TOLERANCE, atol=0)


@pytest.mark.filterwarnings("ignore")  # NumPy's, from the evaluator
@each_example
def test_the_reference_is_still_at_fault(each):
    for source in fault_of(each).sources:
        with pytest.raises((AssertionError, ValueError)):  # NumPy refuses a negative pad
            assert_same(ask(source, *model_of(each)), each.expected, TOLERANCE, 0)
