"""Element-wise operators, casts and reductions."""

import numpy as np
from onnx import TensorProto, helper

from ..case import Case, Shape
from ..draft import Draft
from .table import Operands, generates


@generates(
    "BitwiseNot Not Det",
    edges="""Abs Acos Acosh Asin Asinh Atan Atanh Ceil Celu Cos Cosh Elu Erf Exp Expm1 Floor Gelu
    HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Log1p Mish Neg NonZero Reciprocal Relu
    Round Selu Sigmoid Sign Sin Sinh Size Softplus Softsign Sqrt Swish Tan Tanh ThresholdedRelu""",
)
def unary(c: Case, n: Draft) -> Operands:
    if n.op == "Det":
        return [(*c.shape(0, 2), *[c.between(1, 5)] * 2)]
    return [c.shape()]


@generates("Shrink")
def shrink(c: Case, n: Draft) -> Operands:
    if "int" in n.dtype().name:  # the spec does not say how a fraction or a negative is converted
        n.give(bias=c.pick([0.0, 1.0]), lambd=c.pick([1.0, 1.5]))
    return [c.shape()]


def pair_of_shapes(c: Case, n: Draft) -> list[Shape]:
    shape = c.shape()
    if not n.takes("broadcast"):
        return [c.stretching_to(shape), c.stretching_to(shape)]
    if c.chance():
        return [shape, shape]
    start = c.between(0, len(shape))
    axis = c.maybe(start) if start < len(shape) else None
    n.give(broadcast=1, axis=axis)
    return [shape, shape[start : len(shape) if axis is None else c.between(start + 1, len(shape))]]


@generates(
    "And Or Xor",
    edges="""Add BitwiseAnd BitwiseOr BitwiseXor Equal Greater GreaterOrEqual Less LessOrEqual Mul
    Sub""",
)
def binary(c: Case, n: Draft) -> Operands:
    return pair_of_shapes(c, n)


@generates("Mod", edges="Div")
def division(c: Case, n: Draft) -> Operands:
    a, b = pair_of_shapes(c, n)
    if "int" not in n.dtype().name:
        n.give(fmod=1)
        return [a, b]
    n.choose(fmod=[0, 1])
    divisor = n.elements(b)
    return [a, np.where((divisor == 0) | (divisor == -1), 3, divisor)]  # these trap in a reference


@generates("Pow")
def power(c: Case, n: Draft) -> Operands:
    a, b = pair_of_shapes(c, n)
    if "int" in n.dtype(0).name + n.dtype(1).name or c.chance():
        return [a, n.integers(b, 0, 4)]
    return [n.uniform(a, 0.1, 3), b]


@generates("", edges="BitShift")
def shift(c: Case, n: Draft) -> Operands:
    a, b = pair_of_shapes(c, n)
    n.choose(direction="LEFT RIGHT")
    return [a, n.integers(b, 0, n.dtype().itemsize * 8 - 1)]


@generates("GeGLU SwiGLU")
def gated(c: Case, n: Draft) -> Operands:
    return [c.shape(1)] * 2


@generates("Mean Sum", edges="Max Min Where")
def variadic(c: Case, n: Draft) -> Operands:
    shape, count = c.shape(), 3 if n.op == "Where" else c.between(1, 4)
    return [c.stretching_to(shape) if n.version >= 8 else shape for _ in range(count)]


@generates("PRelu")
def prelu(c: Case, n: Draft) -> Operands:
    shape = c.shape()
    return [
        shape,
        c.stretching_to(shape) if n.version >= 7 else c.pick([shape, (1,)[: len(shape)]]),
    ]


@generates("", edges="Clip")
def clip(c: Case, n: Draft) -> Operands:
    n.give(min=c.maybe(c.between(0, 1)), max=c.maybe(c.between(0, 5)))
    return [c.shape()]


@generates("Dropout")
def dropout(c: Case, n: Draft) -> Operands:
    n.give(is_test=1, ratio=c.maybe(0.25), training_mode=c.maybe(False))
    if n.version < 12:
        n.output_count = 1  # the mask outside training was not yet defined
    return [c.shape()]


@generates("Cast CastLike")
def cast(c: Case, n: Draft) -> Operands:
    to = n.output_type()
    n.give(to=to if n.version > 1 else TensorProto.DataType.Name(to), target_type=(1,))
    source, target = n.dtype().name, np.dtype(helper.tensor_dtype_to_np_dtype(to)).name
    if "e8m0" in target:
        n.choose(round_mode="up down nearest")
    if "object" in (source, target):  # only whole numbers have one spelling
        whole = n.integers(c.shape(), 1, 1 if "2" in (source[-1], target[-1]) else 2)
        return [whole.astype(str) if source == "object" else whole]
    if "e8m0" in source + target or ("float" in source and "int" in target):
        return [n.uniform(c.shape(), 0.1, 1.9 if target.endswith("int2") else 5.9)]  # in range
    n.has_edges = c.chance() and "float4" not in target and "float6" not in target
    return [c.shape()]


@generates("BitCast")
def bit_cast(c: Case, n: Draft) -> Operands:
    source = c.pick([TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16, TensorProto.INT8])
    n.types[n.schema.inputs[0].type_str] = source
    n.give(to=TensorProto.DataType.Value(f"{c.pick(['', 'U'])}INT{n.dtype().itemsize * 8}"))
    return [c.shape()]


@generates("ReduceL1 ReduceL2 ReduceMean ReduceSum ReduceSumSquare ReduceMax ReduceMin")
def reduce(c: Case, n: Draft) -> Operands:
    shape = c.shape()
    if shape and c.chance(0.8):
        n.axes(len(shape))
    return [shape]


@generates("ReduceLogSum ReduceLogSumExp ReduceProd")
def reduce_positive(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    n.axes(len(shape))
    return [n.uniform(shape, 1, 1.9) if "int" in n.dtype().name else n.uniform(shape, 0.8, 1.2)]


@generates("ArgMax ArgMin")
def arg_reduce(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 4))
    n.axis(len(shape))
    return [shape]


@generates("CumProd CumSum Hardmax LogCumSumExp LogSoftmax LpNormalization Softmax")
def along_an_axis(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    n.axis(len(shape))
    return [n.uniform(shape, 0.9, 1.1) if n.op == "CumProd" else shape]


@generates("TopK")
def top_k(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    k = c.between(1, shape[n.axis(len(shape))])
    n.give(k=k)
    return [shape, [k]]


@generates("Compress Unique")
def selecting(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    length = shape[n.axis(len(shape))] if c.chance(0.7) else int(np.prod(shape))
    n.choose(sorted=[0, 1])
    return [shape, (c.between(1, length),)]
