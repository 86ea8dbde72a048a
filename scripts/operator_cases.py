"""The cases of benchmark_operators.py: each operator alone, at a size that real models have."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]


@dataclass
class Input:
    """An operand that is given at run time, drawn evenly from a range. Any other is a constant."""

    shape: tuple[int, ...]
    dtype: DTypeLike
    low: float
    high: float

    def draw(self, seed: int = 0) -> Array:
        numbers = np.random.default_rng(seed).uniform(self.low, self.high, self.shape)
        return numbers > 0 if self.dtype is bool else numbers.astype(self.dtype)


def x(*shape: int, dtype: DTypeLike = np.float32, low: float = -2, high: float = 2) -> Input:
    return Input(shape, dtype, low, high)


def w(*shape: int, dtype: DTypeLike = np.float32, low: float = -0.1, high: float = 0.1) -> Array:
    return Input(shape, dtype, low, high).draw()


def indices(limit: int, *shape: int) -> Input:
    return Input(shape, np.int64, 0, limit)


def floats(*values: float) -> Array:
    return np.array(values, np.float32)


class Case:
    """The name is the operator's, and after a space what tells its variants apart."""

    def __init__(self, name: str, *operands: Any, outputs: int = 1, **attributes: Any) -> None:
        self.name, self.operands, self.outputs = name, operands, outputs
        self.attributes = attributes

    def model(self) -> tuple[onnx.ModelProto, dict[str, Array]]:
        names = ["" if each is None else f"x{i}" for i, each in enumerate(self.operands)]
        inputs, constants = {}, []
        for seed, (name, each) in enumerate(zip(names, self.operands, strict=True)):
            if isinstance(each, Input):
                inputs[name] = each.draw(seed)
            elif name:
                constants.append(numpy_helper.from_array(np.asarray(each), name))
        results = [f"y{i}" for i in range(self.outputs)]
        op = self.name.split()[0]
        graph = helper.make_graph(
            [helper.make_node(op, names, results, **self.attributes)],
            op,
            [
                helper.make_tensor_value_info(n, helper.np_dtype_to_tensor_dtype(v.dtype), v.shape)
                for n, v in inputs.items()
            ],
            [onnx.ValueInfoProto(name=name) for name in results],
            constants,
        )
        opset = helper.make_opsetid("", 23 if op in SINCE_OPSET_23 else 21)
        return helper.make_model(graph, opset_imports=[opset], ir_version=10), inputs


SINCE_OPSET_23 = {"Attention", "RMSNormalization", "RotaryEmbedding"}
MAP, TEXT = (1, 64, 56, 56), (1, 256, 768)
IMAGE, TOKENS, SMALL, LOGITS = x(*MAP), x(*TEXT), x(1, 64, 28, 28), x(64, 1000)
POSITIVE, FRACTIONS = x(*MAP, low=1, high=3), x(*MAP, low=-0.9, high=0.9)
MASK, DOUBLES, HALVES = x(*MAP, dtype=bool), x(*MAP, dtype=float), x(*MAP, dtype=np.float16)
INTS, LONGS = (x(*MAP, dtype=each, low=1, high=999) for each in (np.int32, np.int64))
BYTES, ROWS = (x(*shape, dtype=np.uint8, low=0, high=255) for shape in (MAP, (256, 768)))
SCALE, ZERO = np.float32(0.02), np.uint8(128)
CODED, SIGNED = (SCALE, ZERO), (SCALE, np.int8(0))
FILTERS, MATRIX = (w(*s, dtype=np.int8, low=-60, high=60) for s in ((64, 64, 3, 3), (768, 768)))
GRID, HEADS = x(1, 56, 56, 2, low=-1.05, high=1.05), x(1, 12, 256, 64)
CORNERS = w(100, 4, low=0, high=24) + floats(0, 0, 28, 28)
REGIONS = IMAGE, CORNERS, indices(1, 100)
BINS: dict[str, Any] = {"output_height": 7, "output_width": 7}
SAME: dict[str, Any] = {"pads": [1, 1, 1, 1]}
WINDOWS: dict[str, dict[str, Any]] = {
    "2x2 stride 2": {"kernel_shape": [2, 2], "strides": [2, 2]},
    "3x3 stride 2": {"kernel_shape": [3, 3], "strides": [2, 2], **SAME},
    "3x3": {"kernel_shape": [3, 3], **SAME},
}
UNARY = """Abs Atan Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid HardSwish IsInf IsNaN
    LeakyRelu Mish Neg Relu Round Selu Shrink Sigmoid Sign Sin Sinh Asinh Softplus Softsign Tan
    Tanh ThresholdedRelu"""
REDUCTIONS = "L1 L2 LogSum LogSumExp Min Prod SumSquare"
AXES = {"last": [3], "channels": [1], "pixels": [2, 3], "all": [0, 1, 2, 3]}

# fmt: off
CASES = [
    *(Case(op, IMAGE) for op in UNARY.split()),
    *(Case(op, POSITIVE) for op in ("Acosh", "Log", "Reciprocal", "Sqrt")),
    *(Case(op, FRACTIONS) for op in ("Acos", "Asin", "Atanh")),
    *(Case(op, IMAGE, POSITIVE) for op in ("Add", "Div", "Equal", "Less", "Max", "Mul")),
    *(Case(op, IMAGE, IMAGE, IMAGE) for op in ("Mean", "Sum")),
    *(Case(op, MASK, MASK) for op in ("And", "Xor")),
    *(Case(f"{op} int32", INTS, INTS) for op in ("Add", "BitwiseAnd", "Div", "Mod")),
    *(Case(f"{op} double", DOUBLES) for op in ("Exp", "Sigmoid", "Tanh")),
    Case("Add channels", IMAGE, w(64, 1, 1)),
    Case("Add double", DOUBLES, DOUBLES),
    Case("Add float16", HALVES, HALVES),
    Case("Mul int64", LONGS, LONGS),
    Case("Mod float", IMAGE, POSITIVE, fmod=1),
    Case("Not", MASK),
    Case("Pow", POSITIVE, IMAGE),
    Case("Pow cube", IMAGE, np.float32(3)),
    Case("PRelu", IMAGE, w(64, 1, 1)),
    Case("Clip", IMAGE, np.float32(0), np.float32(1)),
    Case("Where", MASK, IMAGE, IMAGE),
    Case("Cast to float16", IMAGE, to=onnx.TensorProto.FLOAT16),
    Case("Cast to int32", IMAGE, to=onnx.TensorProto.INT32),
    Case("Cast from float16", HALVES, to=onnx.TensorProto.FLOAT),
    Case("Cast from uint8", BYTES, to=onnx.TensorProto.FLOAT),

    *(Case(f"Reduce{op} {name}", IMAGE, axes)
      for op in ("Max", "Mean") for name, axes in AXES.items()),
    *(Case(f"Reduce{op}", POSITIVE, [3]) for op in REDUCTIONS.split()),
    Case("ReduceSum rows", x(768, 768), [0]),
    Case("ReduceSum int64", LONGS, [3]),
    Case("ReduceSum double", DOUBLES, [3]),
    Case("ArgMax last", LOGITS, axis=1),
    Case("ArgMax channels", IMAGE, axis=1),
    Case("CumSum last", TOKENS, 2),
    Case("CumSum rows", TOKENS, 1),
    Case("TopK 5", LOGITS, [5], outputs=2),
    Case("TopK 300", x(1, 24000), [300], outputs=2),
    *(Case(f"{op} last", LOGITS) for op in ("Softmax", "LogSoftmax", "Hardmax")),
    *(Case(f"{op} channels", IMAGE, axis=1) for op in ("Softmax", "LogSoftmax")),

    Case("BatchNormalization", IMAGE, w(64), w(64), w(64), w(64, low=1, high=2)),
    Case("InstanceNormalization", IMAGE, w(64), w(64)),
    Case("GroupNormalization", IMAGE, w(64), w(64), num_groups=8),
    Case("LayerNormalization", TOKENS, w(768), w(768)),
    Case("RMSNormalization", TOKENS, w(768)),
    Case("LpNormalization", TOKENS),
    Case("MeanVarianceNormalization", IMAGE),
    Case("LRN", IMAGE, size=5),

    *(Case(f"{op} {name}", IMAGE, **window)
      for op in ("MaxPool", "AveragePool", "LpPool") for name, window in WINDOWS.items()),
    *(Case(f"Global{op}Pool", x(1, 1280, 7, 7)) for op in ("Average", "Max", "Lp")),
    Case("MaxPool 5x5", x(1, 256, 20, 20), kernel_shape=[5, 5], pads=[2, 2, 2, 2]),
    Case("MaxPool 1D", x(1, 64, 4000), kernel_shape=[4], strides=[4]),
    Case("MaxPool 3D", x(1, 16, 16, 32, 32), kernel_shape=[2, 2, 2], strides=[2, 2, 2]),
    Case("MaxPool uint8", BYTES, **WINDOWS["3x3 stride 2"]),
    Case("MaxPool indices", IMAGE, outputs=2, **WINDOWS["2x2 stride 2"]),
    Case("MaxUnpool", SMALL, np.arange(64 * 784).reshape(SMALL.shape) * 4,
         **WINDOWS["2x2 stride 2"]),
    Case("MaxRoiPool", IMAGE, np.pad(CORNERS, ((0, 0), (1, 0))), pooled_shape=[7, 7]),
    Case("RoiAlign", *REGIONS, sampling_ratio=2, **BINS),
    Case("RoiAlign adaptive", *REGIONS, **BINS),
    *(Case(f"GridSample {mode}", IMAGE, GRID, mode=mode)
      for mode in ("linear", "nearest", "cubic")),
    Case("GridSample border", IMAGE, GRID, padding_mode="border"),
    Case("GridSample 3 channels", x(1, 3, 224, 224), x(1, 224, 224, 2, low=-1, high=1)),
    Case("AffineGrid", x(1, 2, 3), [1, 3, 224, 224]),
    *(Case(f"Resize {mode}", SMALL, None, floats(1, 1, 2, 2), mode=mode)
      for mode in ("nearest", "linear", "cubic")),
    Case("Resize down", x(1, 3, 480, 640), None, None, [1, 3, 224, 224], mode="linear"),
    Case("Resize antialias", x(1, 3, 480, 640), None, None, [1, 3, 224, 224], mode="linear",
         antialias=1),
    Case("Col2Im 3x3", x(1, 32 * 9, 56 * 56), [56, 56], [3, 3], **SAME),
    Case("Col2Im patches", x(1, 3 * 256, 196), [224, 224], [16, 16], strides=[16, 16]),

    *(Case(f"Pad {mode}", IMAGE, [0, 0, 2, 2] * 2, mode=mode)
      for mode in ("constant", "reflect", "edge", "wrap")),
    Case("Transpose matrix", TOKENS, perm=[0, 2, 1]),
    Case("Transpose heads", HEADS, perm=[0, 2, 1, 3]),
    Case("Transpose to channels last", IMAGE, perm=[0, 2, 3, 1]),
    Case("Transpose to channels first", x(1, 224, 224, 3), perm=[0, 3, 1, 2]),
    Case("Transpose uint8", BYTES, perm=[0, 2, 3, 1]),
    Case("Concat channels", IMAGE, IMAGE, axis=1),
    Case("Concat last", IMAGE, IMAGE, axis=3),
    Case("Split", TOKENS, axis=2, num_outputs=3, outputs=3),
    Case("Slice crop", IMAGE, [4, 4], [52, 52], [2, 3]),
    Case("Slice step 2", IMAGE, [0, 0], [56, 56], [2, 3], [2, 2]),
    Case("Slice reverse", IMAGE, [-1], [-99], [3], [-1]),
    Case("Expand", x(1, 64, 1, 56), MAP),
    Case("Tile", SMALL, [1, 1, 2, 2]),
    Case("DepthToSpace", IMAGE, blocksize=2, mode="CRD"),
    Case("SpaceToDepth", IMAGE, blocksize=2),
    Case("Trilu", x(512, 512)),
    Case("ReverseSequence", x(64, 8, 256), np.arange(50, 58)),
    Case("Gather rows", w(5000, 768), indices(5000, 256)),
    Case("Gather last", TOKENS, indices(768, 384), axis=2),
    Case("GatherElements", TOKENS, indices(768, *TEXT), axis=2),
    Case("GatherND", x(64, 64, 64), indices(64, 2000, 2)),
    Case("ScatterElements", TOKENS, indices(768, 1, 256, 64), x(1, 256, 64), axis=2,
         reduction="add"),
    Case("ScatterND", x(1000, 256), indices(1000, 300, 1), x(300, 256), reduction="add"),
    Case("OneHot", indices(1000, 256), 1000, floats(0, 1)),
    Case("NonZero", MASK),
    Case("Compress", x(2000, 128), x(2000, dtype=bool), axis=0),
    Case("Unique", indices(1000, 20000)),
    Case("NonMaxSuppression", x(1, 2000, 4, low=0, high=1), x(1, 4, 2000), [100], floats(0.5)),

    Case("Conv 3x3", IMAGE, w(64, 64, 3, 3), **SAME),
    Case("Conv 1x1", IMAGE, w(128, 64, 1, 1)),
    Case("Conv stem", x(1, 3, 224, 224), w(32, 3, 3, 3), strides=[2, 2], **SAME),
    Case("Conv depthwise", IMAGE, w(64, 1, 3, 3), group=64, **SAME),
    Case("Conv grouped", IMAGE, w(64, 8, 3, 3), group=8, **SAME),
    Case("Conv 1D", x(1, 64, 2000), w(64, 64, 5), dilations=[2]),
    Case("Conv 3D", x(1, 16, 12, 24, 24), w(16, 16, 3, 3, 3)),
    Case("ConvTranspose", SMALL, w(64, 32, 4, 4), strides=[2, 2], **SAME),
    Case("DeformConv", SMALL, w(64, 64, 3, 3), x(1, 18, 28, 28), **SAME),
    Case("Gemm", x(64, 768), w(768, 768), w(768), transB=1),
    Case("MatMul", TOKENS, w(768, 768)),
    Case("MatMul one row", x(1, 768), w(768, 768)),
    Case("MatMul one row, no weights", x(1, 768), x(768, 768)),
    Case("MatMul by a vector", TOKENS, x(768)),
    Case("MatMul heads", HEADS, x(1, 12, 64, 256)),
    *(Case(f"MatMul {np.dtype(each)}", x(128, 256, dtype=each), x(256, 256, dtype=each))
      for each in (np.float64, np.float16, np.int32)),
    Case("Gemm double", x(128, 256, dtype=float), w(256, 256, dtype=float), transB=1),
    Case("Einsum", HEADS, HEADS, equation="bhid,bhjd->bhij"),
    Case("Attention", HEADS, HEADS, HEADS, is_causal=1),
    Case("RotaryEmbedding", HEADS, w(1, 256, 32), w(1, 256, 32)),
    *(Case(op, x(50, 1, 128), w(1, gates * 128, 128), w(1, gates * 128, 128), hidden_size=128)
      for op, gates in (("RNN", 1), ("GRU", 3), ("LSTM", 4))),
    Case("Det", x(500, 4, 4)),
    Case("DFT", x(32, 512, 1)),
    Case("STFT", x(1, 16000, 1), 160, w(512), 512),

    Case("QuantizeLinear", IMAGE, *CODED),
    Case("DequantizeLinear", BYTES, *CODED),
    Case("DynamicQuantizeLinear", IMAGE, outputs=3),
    Case("ConvInteger", BYTES, FILTERS, ZERO, **SAME),
    Case("MatMulInteger", ROWS, MATRIX, ZERO),
    Case("QLinearConv", BYTES, *CODED, FILTERS, *SIGNED, np.float32(1), ZERO, **SAME),
    Case("QLinearMatMul", ROWS, *CODED, MATRIX, *SIGNED, np.float32(1), ZERO),
    Case("SoftmaxCrossEntropyLoss", LOGITS, indices(1000, 64)),
]
# fmt: on
