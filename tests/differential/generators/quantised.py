"""Quantisation, integer products and packing."""

import numpy as np
from onnx import TensorProto

from support.models import Array

from ..case import Case, Shape
from ..draft import Draft, limits
from .table import Operands, generates
from .windows import window


def codes(n: Draft, position: int, shape: Shape, reach: int = 60) -> Array:
    """Wider ones would saturate the 16-bit sums of ONNX Runtime's x86 kernels."""
    return n.integers(shape, max(limits(n.dtype(position))[0], -reach), reach)


def scales(n: Draft, shape: Shape, least: int = -3) -> Array:
    """Powers of two, so that no type rounds the quotient."""
    return np.asarray(2.0 ** n.integers(shape, least, least + 3))


@generates("DequantizeLinear QuantizeLinear")
def linear_quantisation(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    each: Shape = ()
    if n.takes("axis") and c.chance(0.6):
        axis = c.between(0, len(shape) - 1)
        n.give(axis=c.signed(axis, len(shape)))
        each = (shape[axis],)
        if n.takes("block_size") and c.chance():
            n.choose(block_size=[2, 3, 16])
            each = (*shape[:axis], -(-shape[axis] // n["block_size"]), *shape[axis + 1 :])
    if "e8m0" in n.dtype(1).name:
        n.give(output_dtype=TensorProto.FLOAT if n.op == "DequantizeLinear" else None)
    zero = n.elements(each, 2)
    if "float" in zero.dtype.name or zero.dtype == np.int32:
        zero = np.zeros(each)
    return [shape, scales(n, each, 0 if "int" in n.dtype(1).name else -3), c.maybe(zero)]


@generates("DynamicQuantizeLinear")
def dynamic_quantisation(c: Case, n: Draft) -> Operands:
    c.integer_slack = 1
    return [c.floats(*c.sizes(c.between(1, 3)))]


@generates("ConvInteger MatMulInteger QLinearConv QLinearMatMul")
def integer_product(c: Case, n: Draft) -> Operands:
    rows, inner, columns = c.sizes(3, 3000)
    a: Shape = (*c.sizes(c.between(0, 1), 3), rows, inner)
    b: Shape = (inner, columns)
    if "Conv" in n.op:
        kernel, image = window(c, n, 2)
        a, b = (c.between(1, 2), inner, *image), (columns, inner, *kernel)
    if "Integer" in n.op:
        return [codes(n, 0, a), codes(n, 1, b), c.maybe(codes(n, 0, ())), c.maybe(codes(n, 1, ()))]
    c.integer_slack = 1
    n.types.update(
        {name: c.pick([TensorProto.INT8, TensorProto.UINT8]) for name in ("T1", "T2", "T3")}
    )
    each = c.pick([(), (columns,)])
    first = [codes(n, 0, a), scales(n, (), -6), codes(n, 2, (), 9)]
    second = [codes(n, 3, b), scales(n, each, -6), np.full(each, codes(n, 5, (), 9))]
    return [*first, *second, scales(n, ()), codes(n, 7, ()), c.maybe((columns,))]


@generates("Pack Unpack")
def packing(c: Case, n: Draft) -> Operands:
    shape, bits = c.sizes(c.between(1, 3)), c.between(1, 8)
    axis = n.axis(len(shape))
    n.give(bits=bits, output_type=c.pick([TensorProto.UINT8, TensorProto.UINT32]))
    if n.op == "Pack":
        return [n.integers(shape, 0, 2**bits - 1)]
    word = n.dtype().itemsize * 8
    return [n.integers(shape, 0, 2**word - 1), shape[axis] * word // bits]
