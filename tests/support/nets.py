"""Models of many small layers, for testing kernels."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node

from .checks import check, reference
from .models import Array, make_model, random
from .program import Compiled, compile_model


class Net:
    """Many small networks in one model, since the C compiler takes most of a test's time."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Array] = {}
        self.shapes: dict[str, Sequence[int | str]] = {}
        self.outputs: list[str] = []

    def input(self, *shape: int | str) -> str:
        name = f"x{len(self.shapes)}"
        self.shapes[name] = shape
        return name

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        name = f"w{len(self.constants)}"
        self.constants[name] = np.asarray(value, dtype)
        return name

    def weights(self, *shape: int, depth: int = 1) -> str:
        return self.constant(random(*shape, seed=len(self.constants)) / np.sqrt(depth))

    def op(self, op: str, *operands: str, **attributes: Any) -> str:
        result = f"y{len(self.nodes)}"
        self.nodes.append(make_node(op, operands, [result], **attributes))
        return result

    def conv(self, x: str, *shape: int, **attributes: Any) -> str:
        w = self.weights(*shape, depth=int(np.prod(shape[1:])))
        return self.op("Conv", x, w, self.weights(shape[0]), **attributes)

    def silu(self, x: str) -> str:
        return self.op("Mul", x, self.op("Sigmoid", x))

    def relu6(self, x: str) -> str:
        return self.op("Clip", x, self.constant(0), self.constant(6))

    def feed(self, sizes: dict[str, int]) -> dict[str, Array]:
        return {
            name: random(*(sizes[d] if isinstance(d, str) else d for d in shape), seed=seed)
            for seed, (name, shape) in enumerate(self.shapes.items())
        }

    def model(self, sizes: dict[str, int]) -> onnx.ModelProto:
        inputs = self.feed(sizes)
        return make_model(
            self.nodes, inputs, self.outputs, constants=self.constants, shapes=self.shapes
        )

    def check(self, target: str, *sizes: dict[str, int]) -> set[str]:
        """Gives the functions that the generated file defines."""
        runs = sizes or ({},)
        feeds = map(self.feed, runs)
        compiled = check(self.model(runs[0]), *feeds, options=["--target", target], atol=5e-5)
        return functions_of(compiled)


def functions_of(compiled: Compiled) -> set[str]:
    return set(re.findall(r"^static [\w ]*?(\w+)\(", compiled.source, re.MULTILINE))


class QuantisedNet(Net):
    """Layers from codes to codes, so that each can be held to one step."""

    def __init__(self, seed: int = 0, symmetric: bool = False, bits: Sequence[int] = (8,)) -> None:
        """`bits` are the widths that activations may have."""
        super().__init__()
        self.bits = bits
        self.symmetric = symmetric
        self.dice = np.random.default_rng(seed)
        self.types: dict[str, type] = {}

    def codes(self, shape: Sequence[int], dtype: type, most: int = 128) -> Array:
        """`most` is in steps of an 8-bit code."""
        unit = 256 ** (np.dtype(dtype).itemsize - 1)
        middle = 0 if np.dtype(dtype).kind == "i" else 128 * unit
        return np.asarray(self.dice.integers(-most * unit, most * unit, shape) + middle, dtype)

    def any_type(self, bits: Sequence[int] = ()) -> type:
        types: dict[int, list[type]] = {8: [np.int8, np.uint8], 16: [np.int16, np.uint16]}
        choices: list[type] = [each for width in bits or self.bits for each in types[width]]
        return choices[self.dice.integers(len(choices))]

    def coding(self, scale: float, dtype: type | None = None) -> tuple[str, str]:
        dtype = dtype or self.any_type()
        scale /= 256 ** (np.dtype(dtype).itemsize - 1)
        return self.constant(scale), self.constant(self.codes((), dtype, 40), dtype)

    def coded_input(self, *shape: int | str, dtype: type | None = None) -> tuple[str, str, str]:
        name = self.input(*shape)
        self.types[name] = dtype or self.any_type()
        return name, *self.coding(self.dice.uniform(0.015, 0.025), self.types[name])

    def real_input(self, *shape: int | str) -> str:
        return self.op("DequantizeLinear", *self.coded_input(*shape))

    def coded_weights(self, *shape: int, axis: int = 0, dtype: type | None = None) -> list[str]:
        """With one scale or one for each filter, symmetric or not, and with 7 bits or 8."""
        dtype, each = dtype or self.any_type([8]), [(), (shape[axis],)][self.dice.integers(2)]
        step = 0.012 / np.sqrt(np.prod(shape) / shape[axis])
        zero = self.codes(each, dtype, 9)
        if self.dice.integers(3) or self.symmetric:
            zero = np.full(each, 0 if dtype is np.int8 else 128)
        return [
            self.constant(self.codes(shape, dtype, int(self.dice.choice([64, 128]))), dtype),
            self.constant(self.dice.uniform(step / 2, step, each)),
            self.constant(zero, dtype),
        ]

    def real_weights(self, *shape: int, axis: int = 0) -> str:
        return self.op("DequantizeLinear", *self.coded_weights(*shape, axis=axis), axis=axis)

    def conv(self, x: str, *shape: int, **attributes: Any) -> str:
        return self.op("Conv", x, self.real_weights(*shape), self.weights(shape[0]), **attributes)

    def through_codes(self, x: str, scale: float = 0.03) -> str:
        coding = self.coding(scale)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, *coding), *coding)

    def output(self, x: str, scale: float = 0.03) -> None:
        self.outputs.append(self.op("QuantizeLinear", x, *self.coding(scale)))

    def feed(self, sizes: dict[str, int]) -> dict[str, Array]:
        floats = super().feed(sizes)
        return {
            name: self.codes(x.shape, self.types[name]) if name in self.types else x
            for name, x in floats.items()
        }

    def check_steps(self, *options: object, sizes: Sequence[dict[str, int]] = ({},)) -> Compiled:
        """Codes may be one step from ONNX Runtime's, but few are; anything else is the same."""
        model = self.model(sizes[0])
        compiled = compile_model(model, *options)
        for feed in map(self.feed, sizes):
            pairs = zip(compiled.run(feed), reference(model, feed), strict=True)
            for name, (ours, theirs) in zip(self.outputs, pairs, strict=True):
                assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
                gaps = abs(ours.astype(np.int64) - theirs)
                assert gaps.max(initial=0) <= (ours.itemsize <= 2), name
                assert gaps.sum() <= 2 + gaps.size / 50, name
        return compiled


def mixed_net() -> QuantisedNet:
    """One layer for each kind of kernel."""
    net = QuantisedNet()
    image = net.input(1, 19, 20, 13)
    wide = net.silu(Net.conv(net, image, 70, 19, 3, 3, pads=[1, 1, 1, 1]))
    expanded = net.relu6(Net.conv(net, wide, 75, 70, 1, 1))
    net.outputs.append(Net.conv(net, expanded, 75, 1, 3, 3, group=75, strides=[2, 2]))
    for rows in (1, 7):
        product = net.op("MatMul", net.input(rows, 700), net.weights(700, 141, depth=700))
        net.outputs.append(net.op("Floor", net.op("Tanh", product)))
        net.outputs.append(product)
    scores = net.op("Softmax", net.op("MatMul", net.input(2, 9, 17), net.input(2, 17, 21)))
    net.outputs.append(net.op("MatMul", scores, net.input(2, 21, 18)))
    net.output(net.conv(net.real_input(1, 5, 9, 9), 43, 5, 3, 3))
    net.output(net.conv(net.real_input(1, 22, 9, 9), 22, 1, 3, 3, group=22))
    net.output(net.op("Add", net.real_input(37), net.real_input(37)))
    return net
