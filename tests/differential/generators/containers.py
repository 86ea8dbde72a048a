"""Sequences, optionals and control flow. Each case starts and ends with tensors."""

import numpy as np
from onnx import TensorProto, parser

from ..case import Case, Shape
from ..draft import Draft
from .table import Operands, generates


def sequence(c: Case, shape: Shape, count: int) -> str:
    """Of items that differ along their first axis. Its length may be known only at run time."""
    sizes = c.several(count, 1, 4)
    if c.chance():
        return c.add("SequenceConstruct", *(c.input(c.floats(size, *shape)) for size in sizes))
    return c.add("SplitToSequence", c.input(c.floats(sum(sizes), *shape)), c.input(np.array(sizes)))


def ends_with_sequence(c: Case, n: Draft, axis: int = 0) -> None:
    n.finish = lambda y: [c.add("ConcatFromSequence", y, axis=axis), c.add("SequenceLength", y)]


@generates("SequenceAt SequenceErase SequenceInsert SequenceLength")
def sequence_item(c: Case, n: Draft) -> Operands:
    shape, count = c.sizes(c.between(0, 2), 50), c.between(2, 4)
    position = c.between(-count, count - 1)
    n.types["T"] = TensorProto.FLOAT
    n.give(tensor=(2, *shape), position=position if n.op == "SequenceAt" else c.maybe(position))
    if n.op in ("SequenceErase", "SequenceInsert"):
        ends_with_sequence(c, n)
    return [sequence(c, shape, count)]


@generates("SequenceConstruct SplitToSequence")
def new_sequence(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    axis = n.axis(len(shape))
    ends_with_sequence(c, n, axis)
    if n.op == "SequenceConstruct":
        return [shape] * c.between(1, 3)
    n.give(keepdims=1)
    if n.type_of("T") == TensorProto.BFLOAT16:  # which no operator can take out of a sequence
        n.types["T"] = TensorProto.FLOAT16
    return [shape, c.pick([None, c.between(1, 4), [1, shape[axis] - 1]])]


@generates("SequenceEmpty")
def empty_sequence(c: Case, n: Draft) -> Operands:
    n.finish = lambda y: [c.add("SequenceLength", c.add("SequenceInsert", y, c.input(c.floats(2))))]
    return []


@generates("ConcatFromSequence")
def concat_from_sequence(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    n.choose(new_axis=[0, 1])
    n.axis(len(shape) + n["new_axis"])
    return [
        c.add("SequenceConstruct", *(c.input(c.floats(*shape)) for _ in range(c.between(1, 3))))
    ]


@generates("SequenceMap")
def sequence_map(c: Case, n: Draft) -> Operands:
    shape = c.sizes(1)
    body = "body (float[?,?] a, float[?] b) => (float[?,?] r) { r = Mul(a, b) }"
    n.give(body=parser.parse_graph(body))
    ends_with_sequence(c, n)
    return [sequence(c, shape, c.between(1, 3)), c.input(c.floats(*shape))]


@generates("Optional OptionalGetElement OptionalHasElement")
def optional(c: Case, n: Draft) -> Operands:
    if n.op != "Optional":
        return [c.add("Optional", c.input(c.floats(*c.shape())))]
    n.finish = lambda y: [c.add("OptionalGetElement", y)]
    return [c.shape()]


@generates("If")
def branch(c: Case, n: Draft) -> Operands:
    x = c.input(c.floats(c.size()))
    for name, work in [
        ("then_branch", f"Neg({x})"),
        ("else_branch", f"Concat<axis = 0>({x}, {x})"),
    ]:
        n.give(**{name: parser.parse_graph(f"{name} () => (float[?] r) {{ r = {work} }}")})
    return [()]


@generates("Loop")
def loop(c: Case, n: Draft) -> Operands:
    shape = c.sizes(1)
    body = """body (int64 turn, bool going, float[?] a) => (bool still, float[?] b, float[?] r)
        { still = Identity(going) t = Tanh(a) b = Add(a, t) r = Neg(b) }"""
    n.give(body=parser.parse_graph(body))
    n.output_count = 2
    return [c.between(1, 5), True, c.input(c.floats(*shape))]


@generates("Scan")
def scan(c: Case, n: Draft) -> Operands:
    steps, width = c.sizes(2, 200)
    body = "body (float[?] a, float[?] x) => (float[?] b, float[?] r) { b = Add(a, x) r = Tanh(b) }"
    n.give(body=parser.parse_graph(body), num_scan_inputs=1)
    n.output_count, ways = 2, [[0], [1]]
    n.choose(directions=ways, scan_input_directions=ways, scan_output_directions=ways)
    n.choose(scan_input_axes=ways, scan_output_axes=ways)
    if n.version == 8:
        return [None, c.input(c.floats(2, width)), c.input(c.floats(2, steps, width))]
    x = c.floats(steps, width)
    return [c.input(c.floats(width)), c.input(x.T if n["scan_input_axes"] == [1] else x)]
