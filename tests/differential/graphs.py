"""Short random graphs, for what goes wrong between nodes and in fusions."""

from collections.abc import Callable

import numpy as np

from support.checks import reference
from support.models import Array, make_model

from .case import SMALL_SIZES, TILE_SIZES, Case, Shape

OPSET = 21
NODES, MOST_ELEMENTS = 10, 12_000
ACTIVATIONS = "Relu Relu Tanh Sigmoid Neg Erf LeakyRelu Gelu Elu HardSwish HardSigmoid Clip"


class Graph:
    """Grows by a few nodes at a time, and learns their result from ONNX Runtime."""

    def __init__(self, case: Case) -> None:
        self.case = case
        x = case.floats(*case.sizes(case.pick([2, 3, 4, 4]), 3000))
        self.values = {case.input(x): x}

    def grow(self) -> None:
        c = self.case
        start, x = len(c.nodes), c.pick(list(self.values)[-2:])
        y = c.pick(MAKERS)(self, c, x, self.values[x].shape)
        known = {**c.arrays, **self.values}
        read = {
            name: known[name] for node in c.nodes[start:] for name in node.input if name in known
        }
        result = reference(make_model(c.nodes[start:], read, [y], opset=OPSET), read)[0]
        if result.ndim and 0 < result.size <= MOST_ELEMENTS and np.abs(result).max() < 30:
            self.values[y] = result
        else:
            del c.nodes[start:]

    def shaped(self, fits: Callable[[Shape], bool]) -> list[str]:
        return [name for name, value in self.values.items() if fits(value.shape)]


def activation(graph: Graph | None, c: Case, x: str, shape: Shape) -> str:
    op = c.pick(ACTIVATIONS.split())
    bounds = [c.constant(np.float32(bound)) for bound in (0, 1.5) if op == "Clip"]
    return c.add(op, x, *bounds)


def binary(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    def stretches(other: Shape) -> bool:
        return all(a == b or 1 in (a, b) for a, b in zip(shape[::-1], other[::-1], strict=False))

    is_shared = c.chance(0.7)
    other = (
        c.pick(graph.shaped(stretches))
        if is_shared
        else c.constant(c.floats(*c.stretching_to(shape)))
    )
    return c.add(c.pick(["Add", "Add", "Sub", "Mul", "Max"]), *c.pick([(x, other), (other, x)]))


def transpose(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    return c.add("Transpose", x, perm=c.permutation(len(shape)))


def reshape(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    sizes, rest = [], int(np.prod(shape))
    for _ in range(c.between(0, 3)):
        sizes.append(c.pick([size for size in SMALL_SIZES + TILE_SIZES if rest % size == 0]))
        rest //= sizes[-1]
    return c.add("Reshape", x, c.constant(c.random.permutation([*sizes, -1])))


def slice_of(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    axis, step = c.between(0, len(shape) - 1), c.pick([1, 1, 2, -1, -3])
    ends = sorted(c.several(2, -1, shape[axis] + 1), reverse=step < 0)
    return c.add("Slice", x, *(c.constant([value]) for value in (*ends, axis, step)))


def concat(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    other = c.pick(graph.shaped(lambda each: each == shape))
    return c.add("Concat", x, other, axis=c.between(0, len(shape) - 1))


def pad(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    pads = [c.pick([0, 0, 0, 1, 2]) for _ in shape * 2]
    return c.add("Pad", x, c.constant(pads), mode=c.pick(["constant", "constant", "edge"]))


def gather(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    axis = c.between(0, len(shape) - 1)
    indices = c.random.integers(-shape[axis], shape[axis], c.pick([(), (1,), (5,)]))
    return c.add("Gather", x, c.constant(indices), axis=axis)


def reduce(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    axes = c.constant(c.permutation(len(shape))[: c.pick([1, 1, 2])])
    return c.add(
        c.pick(["ReduceMean", "ReduceMax", "ReduceL2"]), x, axes, keepdims=c.pick([1, 1, 0])
    )


def normalise(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    if c.chance(0.3):
        return c.add("LayerNormalization", x, c.constant(c.floats(shape[-1])), epsilon=0.1)
    return c.add(c.pick(["Softmax", "LogSoftmax"]), x, axis=c.between(0, len(shape) - 1))


def weights(c: Case, *shape: int, fan_in: int) -> str:
    return c.constant(c.floats(*shape, scale=fan_in**-0.5))


def with_tail(c: Case, y: str, residual: str | None) -> str:
    """What a fusion takes into the product before it."""
    y = c.add("Add", y, residual) if residual else y
    return activation(None, c, y, ()) if c.chance() else y


def product(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    inner, columns = shape[-1], c.pick([shape[-1], c.size()])
    bias = c.constant(c.floats(columns))
    if len(shape) == 2 and c.chance():
        y = c.add("Gemm", x, weights(c, columns, inner, fan_in=inner), bias, transB=1)
    elif others := graph.shaped(lambda each: each[:-1] == (*shape[:-2], inner) and c.chance()):
        return c.add("MatMul", x, c.pick(others))
    else:
        y = c.add("Add", c.add("MatMul", x, weights(c, inner, columns, fan_in=inner)), bias)
    return with_tail(c, y, c.maybe(x) if columns == inner else None)


def window(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    if len(shape) not in (3, 4):
        return product(graph, c, x, shape)
    rank, channels, keeps_shape = len(shape) - 2, shape[1], c.chance()
    if keeps_shape:
        kernel, stride = [c.pick([1, 3, 3, 5])] * rank, 1
        pads = [size // 2 for size in kernel * 2]
    else:
        kernel, stride = [min(c.pick([1, 3, 3, 2]), size) for size in shape[2:]], c.pick([1, 2])
        pads = [c.between(0, size - 1) for size in kernel * 2]
    sliding = {"kernel_shape": kernel, "pads": pads, "strides": [stride] * rank}
    if c.chance(0.25):
        return c.add(c.pick(["MaxPool", "AveragePool"]), x, **sliding)
    group = c.pick([1, 1, channels])
    filters = channels if keeps_shape or group > 1 else c.size()
    fan_in = channels // group * int(np.prod(kernel))
    w = weights(c, filters, channels // group, *kernel, fan_in=fan_in)
    y = c.add("Conv", x, w, c.constant(c.floats(filters)), group=group, **sliding)
    if c.chance(0.3):
        statistics = [c.constant(1 + c.floats(filters) ** 2) for _ in range(4)]
        y = c.add("BatchNormalization", y, *statistics)
    return with_tail(c, y, c.maybe(x) if keeps_shape else None)


def attention(graph: Graph, c: Case, x: str, shape: Shape) -> str:
    if len(shape) < 2 or shape[-2] > 70:
        return transpose(graph, c, x, shape)
    keys, values = (c.pick(graph.shaped(lambda each: each == shape)) for _ in "kv")
    rank, scale = len(shape), c.constant(np.float32(c.pick([0.25, 2])))
    scores = c.add(
        "MatMul", x, c.add("Transpose", keys, perm=[*range(rank - 2), rank - 1, rank - 2])
    )
    scores = c.add(c.pick(["Mul", "Div"]), scores, scale) if c.chance(0.8) else scores
    if c.chance():
        mask = c.floats(*c.stretching_to((*shape[:-1], shape[-2])))
        scores = c.add("Add", scores, c.constant(mask))
    return c.add("MatMul", c.add("Softmax", scores, axis=-1), values)


MAKERS = [activation, binary, binary, transpose, reshape, slice_of, concat, pad, gather, reduce]
MAKERS += [normalise, product, product, window, window, window, attention]


def float_graph(c: Case) -> None:
    graph = Graph(c)
    while len(c.nodes) < NODES:
        graph.grow()
    read = {name for node in c.nodes for name in node.input}
    c.outputs = [name for name in list(graph.values)[1:] if name not in read or c.chance(0.1)]
    c.looseness = 5


def quantised_graph(c: Case) -> None:
    """One operator between DequantizeLinear and QuantizeLinear, as quantisers write it."""
    dtype = c.pick([np.int8, np.uint8])

    def codes(*shape: int) -> Array:
        return np.asarray(c.random.integers(0, 256, shape)).astype(dtype)

    def grid(step: float) -> list[str]:
        return [c.constant(np.float32(step * c.random.uniform(1, 2))), c.constant(codes())]

    def filters(*shape: int) -> list[str]:
        steps = c.random.uniform(1, 2, c.pick([(), shape[:1]])) / 100 / np.prod(shape[1:]) ** 0.5
        stored = c.constant(c.random.integers(-127, 128, shape).astype(np.int8))
        bias = c.constant(c.random.integers(-999, 999, shape[0]).astype(np.int32))
        bias_steps = c.constant(np.float32(steps) * c.arrays[x_grid[0]])
        w = c.add("DequantizeLinear", stored, c.constant(np.float32(steps)), axis=0)
        return [w, c.add("DequantizeLinear", bias, bias_steps, axis=0)]

    op = c.pick(
        ["Conv", "Conv", "Conv", "Gemm", "Add", "MaxPool", "AveragePool", "GlobalAveragePool"]
    )
    shape = c.sizes(2) if op == "Gemm" else (c.between(1, 2), c.size(), *c.several(2, 3, 9))
    x_grid, size = grid(0.02), c.pick([1, 2, 3, 3])
    x = c.add("DequantizeLinear", c.input(codes(*shape)), *x_grid)
    pads = c.several(4, 0, size // 2)
    sliding = {"kernel_shape": [size] * 2, "pads": pads, "strides": [c.between(1, 2)] * 2}
    if op == "Conv":
        group = c.pick([1, 1, shape[1]])
        operands = filters(group if group > 1 else c.size(), shape[1] // group, size, size)
        y = c.add(op, x, *operands, group=group, **sliding)
    elif op == "Gemm":
        y = c.add(op, x, *filters(c.size(), shape[1]), transB=1)
    elif op == "Add":
        y = c.add(
            op, x, c.add("DequantizeLinear", c.input(codes(*c.stretching_to(shape))), *grid(0.02))
        )
    else:
        y = c.add(op, x, **({} if "Global" in op else sliding))
    y = c.add("Relu", y) if c.chance(0.3) else y
    c.outputs = [c.add("QuantizeLinear", y, *(x_grid if c.chance(0.3) else grid(0.03)))]
    c.integer_slack = 1
