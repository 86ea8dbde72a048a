"""Short random graphs, for what goes wrong between nodes. ONNXCC_GRAPHS sets how many."""

import os

import numpy as np
import pytest
from onnx import helper

from support import check, make_model, reference

GRAPHS = int(os.environ.get("ONNXCC_GRAPHS", "24"))
OPTIONS = [[], ["--target", "native"], ["--target", "native"], ["-O0"]]
SIZES = [1, 2, 3, 4, 5, 7, 8, 16, 17, 33]
MOST_ELEMENTS = 20_000


class Graph:
    """Grows by one node at a time, and learns each result's shape from ONNX Runtime."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        shape = self.random.choice(SIZES[:8], self.random.integers(2, 5))
        self.inputs = {"x": self.floats(*shape)}
        self.shapes = {"x": tuple(shape)}
        self.nodes, self.constants = [], {}

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def floats(self, *shape):
        return self.random.standard_normal(shape).astype(np.float32)

    def constant(self, value):
        name = f"k{len(self.constants)}"
        self.constants[name] = np.asarray(value)
        return name

    def model(self, outputs, shapes=None):
        return make_model(self.nodes, self.inputs, outputs, constants=self.constants, shapes=shapes)

    def grow(self):
        x = self.pick(list(self.shapes)[-3:])
        op, operands, attributes = self.pick(MAKERS)(self, x, self.shapes[x])
        name = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, [x, *operands], [name], **attributes))
        result = reference(self.model([name]), self.inputs)[0]
        if result.ndim and 0 < result.size <= MOST_ELEMENTS and np.abs(result).max() < 100:
            self.shapes[name] = result.shape
        else:
            self.nodes.pop()


def unary(graph, x, shape):
    return graph.pick(["Relu", "Tanh", "Sigmoid", "Neg", "Erf", "LeakyRelu", "Gelu", "Elu"]), [], {}


def binary(graph, x, shape):
    def stretches(other):
        return all(a == b or 1 in (a, b) for a, b in zip(shape[::-1], other[::-1], strict=False))

    others = [name for name, other in graph.shapes.items() if stretches(other)]
    fresh = graph.floats(*(graph.pick([1, size]) for size in shape))
    operand = graph.pick([graph.pick(others), graph.pick(others), graph.constant(fresh)])
    return graph.pick(["Add", "Sub", "Mul", "Max"]), [operand], {}


def transpose(graph, x, shape):
    return "Transpose", [], {"perm": graph.random.permutation(len(shape))}


def reshape(graph, x, shape):
    sizes, rest = [], int(np.prod(shape))
    for _ in range(graph.random.integers(4)):
        sizes.append(graph.pick([size for size in SIZES if rest % size == 0]))
        rest //= sizes[-1]
    return "Reshape", [graph.constant(graph.random.permutation([*sizes, -1]))], {}


def slice_of(graph, x, shape):
    axis, step = graph.random.integers(len(shape)), graph.pick([1, 1, 2, -1, -3])
    ends = sorted(graph.random.integers(-1, shape[axis] + 2, 2), reverse=bool(step < 0))
    return "Slice", [graph.constant([value]) for value in (*ends, axis, step)], {}


def concat(graph, x, shape):
    axis = graph.random.integers(len(shape))
    others = [name for name, other in graph.shapes.items() if other == shape]
    return "Concat", [graph.pick(others)], {"axis": axis}


def pad(graph, x, shape):
    pads = graph.random.integers(0, 2, 2 * len(shape)) * graph.random.integers(
        3, size=2 * len(shape)
    )
    return "Pad", [graph.constant(pads)], {"mode": graph.pick(["constant", "constant", "edge"])}


def gather(graph, x, shape):
    axis = graph.random.integers(len(shape))
    indices = graph.random.integers(-shape[axis], shape[axis], graph.pick([(), (1,), (5,)]))
    return "Gather", [graph.constant(indices)], {"axis": axis}


def reduce(graph, x, shape):
    axes = graph.random.permutation(len(shape))[: graph.pick([1, 1, 2])]
    op = graph.pick(["ReduceMean", "ReduceMax", "ReduceL2"])
    return op, [graph.constant(axes)], {"keepdims": graph.pick([1, 1, 0])}


def softmax(graph, x, shape):
    return graph.pick(["Softmax", "LogSoftmax"]), [], {"axis": graph.random.integers(len(shape))}


def matmul(graph, x, shape):
    others = [
        n for n, s in graph.shapes.items() if s[:-1] == (*shape[:-2], shape[-1]) and len(shape) > 1
    ]
    weights = graph.constant(
        graph.floats(shape[-1], graph.pick(SIZES)) / np.float32(shape[-1] ** 0.5)
    )
    return "MatMul", [graph.pick([*others, weights])], {}


def window(graph, x, shape):
    if len(shape) not in (3, 4):
        return unary(graph, x, shape)
    kernel = [min(graph.pick([1, 3, 3, 2]), size) for size in shape[2:]]
    pads = [graph.random.integers(size) for size in kernel * 2]
    attributes = {
        "kernel_shape": kernel,
        "pads": pads,
        "strides": [graph.pick([1, 1, 2])] * len(kernel),
    }
    op = graph.pick(["Conv", "Conv", "Conv", "MaxPool", "AveragePool"])
    if op != "Conv":
        return op, [], attributes
    groups = graph.pick([1, 1, shape[1]])
    filters = groups if groups > 1 else graph.pick(SIZES)
    weights = graph.floats(filters, shape[1] // groups, *kernel)
    operands = [weights / np.float32(weights[0].size ** 0.5), graph.floats(filters)]
    return op, list(map(graph.constant, operands)), {**attributes, "group": groups}


MAKERS = [unary, binary, binary, transpose, reshape, slice_of, concat, pad, gather, reduce, softmax]
MAKERS += [matmul, window, window]


@pytest.mark.parametrize("seed", range(GRAPHS))
def test_random_graph(seed):
    graph = Graph(seed)
    while len(graph.nodes) < 12:
        graph.grow()
    names = list(graph.shapes)
    read = {name for node in graph.nodes for name in node.input}
    outputs = [name for name in names[1:] if name not in read or graph.random.random() < 0.1]
    sizes = [graph.pick([int(size), f"d{axis}"]) for axis, size in enumerate(graph.shapes["x"])]
    model = graph.model(outputs, {"x": sizes} if seed % 3 == 0 else None)
    check(model, graph.inputs, options=OPTIONS[seed % len(OPTIONS)], rtol=1e-3, atol=1e-4)
