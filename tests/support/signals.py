"""Random graphs that can stream, over signals of the shape [1, channels, time]."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import onnx
from onnx import helper

from .models import Array, make_model

END = 2**62


@dataclass
class Signal:
    name: str
    channels: int
    rate: Fraction = Fraction(1)
    is_tight: bool = True  # whether its delay is sure to be the least, and a test can tell


class Builder:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Array] = {}

    def pick(self, *choices: Any) -> Any:
        return choices[self.random.integers(len(choices))]

    def add(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are names, or else constants."""
        names = []
        for each in inputs:
            if not isinstance(each, str):
                self.constants[f"c{len(self.constants)}"] = np.asarray(each)
            names.append(each if isinstance(each, str) else f"c{len(self.constants) - 1}")
        self.nodes.append(helper.make_node(op, names, [f"t{len(self.nodes)}"], **attributes))
        return f"t{len(self.nodes) - 1}"

    def weights(self, *shape: int) -> Array:
        scale = np.prod(shape[1:]) ** -0.5
        return (self.random.standard_normal(shape) * scale).astype(np.float32)

    def window(self, x: Signal, dilations: tuple[int, ...]) -> tuple[int, int, int, list[int]]:
        taps, dilation = self.pick(1, 2, 3, 4), self.pick(*dilations)
        stride = self.pick(1, 1, 1, 2, 3) if x.rate > Fraction(1, 3) else 1
        reach = (taps - 1) * dilation
        pads = self.pick([0, 0], [reach, 0], [reach // 2, reach - reach // 2], [reach, reach])
        return taps, stride, dilation, pads

    def conv(self, x: Signal) -> Signal:
        taps, stride, dilation, pads = self.window(x, (1, 1, 2, 5, 19))
        groups = self.pick(1, 1, x.channels, 2 - x.channels % 2)
        filters = groups * self.pick(1, 2) if groups > 1 else self.pick(1, 4, 8, 18)
        w, bias = self.weights(filters, x.channels // groups, taps), self.weights(filters)
        window = {"strides": [stride], "dilations": [dilation], "pads": pads, "group": groups}
        return Signal(
            self.add("Conv", x.name, w, bias, **window), filters, x.rate / stride, x.is_tight
        )

    def transposed(self, x: Signal) -> Signal:
        stride, groups = self.pick(1, 2, 3) if x.rate < 2 else 1, self.pick(1, 2 - x.channels % 2)
        taps, dilation, filters = stride + self.pick(0, 1, 3), self.pick(1, 1, 2), self.pick(1, 3)
        window = {"strides": [stride], "dilations": [dilation], "pads": [self.pick(0, 1), 1]}
        w, bias = self.weights(x.channels, filters, taps), self.weights(filters * groups)
        y = self.add("ConvTranspose", x.name, w, bias, group=groups, **window)
        return Signal(y, filters * groups, x.rate * stride, x.is_tight and dilation == 1)

    def image(self, x: Signal) -> Signal:
        """The channels become an axis of a 2-D window, before or after time."""
        is_first, op = self.pick(True, False), self.pick("Conv", "Conv", "ConvTranspose")
        taps, stride, dilation, pads = self.window(x, (1, 3))
        stride, pads = (stride, pads) if op == "Conv" else (1 + (x.rate < 1), [0, 0])
        order, turn = ([0, 1, 3, 2], 1) if is_first else ([0, 1, 2, 3], -1)
        y = self.add("Transpose", self.add("Unsqueeze", x.name, [1]), perm=order)
        y = self.add(
            op,
            y,
            self.weights(*([3, 1] if op == "Conv" else [1, 3]), *[taps, 3][::turn]),
            strides=[stride, 1][::turn],
            dilations=[dilation, 1][::turn],
            pads=[pads[0], 1][::turn] + [pads[1], 1][::turn],
        )
        y = self.add("Reshape", self.add("Transpose", y, perm=order), [1, 3 * x.channels, -1])
        rate = x.rate / stride if op == "Conv" else x.rate * stride
        return self.mix(Signal(y, 3 * x.channels, rate, x.is_tight and op == "Conv"))

    def mix(self, x: Signal) -> Signal:
        channels = self.pick(2, 5, 16)
        w = self.weights(channels, x.channels)
        if self.pick(True, False):
            return replace(x, name=self.add("MatMul", w, x.name), channels=channels)
        y = self.add("MatMul", self.add("Transpose", x.name, perm=[0, 2, 1]), w.T)
        return replace(x, name=self.add("Transpose", y, perm=[0, 2, 1]), channels=channels)

    def pool(self, x: Signal) -> Signal:
        op = self.pick("MaxPool", "AveragePool", "AveragePool", "LpPool")
        taps, stride, _, pads = self.window(x, (1,))
        more = {"count_include_pad": self.pick(0, 1)} if op == "AveragePool" else {}
        y = self.add(op, x.name, kernel_shape=[taps], strides=[stride], pads=pads, **more)
        return Signal(y, x.channels, x.rate / stride, x.is_tight and op != "MaxPool")

    def pad(self, x: Signal) -> Signal:
        mode, value = self.pick(("constant", 0), ("constant", 0.5), ("edge", 0), ("reflect", 0))
        pads = [0, 0, self.pick(1, 3, 9), 0, 0, self.pick(0, 2)]
        y = self.add("Pad", x.name, pads, np.float32(value), mode=mode)
        return replace(x, name=y, is_tight=x.is_tight and mode == "constant")

    def crop(self, x: Signal) -> Signal:
        y = self.add("Slice", x.name, [self.pick(0, 1, 6)], [self.pick(END, -2)], [2])
        return replace(x, name=y)

    def pointwise(self, x: Signal) -> Signal:
        op = self.pick("Tanh", "Elu", "Sigmoid", "Softmax", "CumSum")
        if op == "CumSum":
            return replace(x, name=self.add(op, x.name, np.int64(1), reverse=self.pick(0, 1)))
        y = self.add(op, x.name, **({"axis": 1} if op == "Softmax" else {}))
        return replace(x, name=y, is_tight=x.is_tight and op != "Softmax")

    def total(self, x: Signal) -> Signal:
        y = self.add("CumSum", x.name, np.int64(2), exclusive=self.pick(0, 1))
        return replace(x, name=self.add("Mul", y, np.float32(0.01)), is_tight=False)

    def shortcut(self, x: Signal) -> Signal:
        left, right = self.pick(0, 2, 8), self.pick(0, 2, 8)
        w = self.weights(x.channels, x.channels, 2)
        y = self.add("Conv", x.name, w, dilations=[left + right + 1], pads=[left + 1, right])
        if x.channels < 9 and self.pick(True, False):
            return replace(x, name=self.add("Concat", x.name, y, axis=1), channels=2 * x.channels)
        return replace(x, name=self.add("Add", self.add("Tanh", y), x.name))

    def recurrent(self, x: Signal) -> Signal:
        (op, gates), units = self.pick(("LSTM", 4), ("GRU", 3), ("RNN", 1)), self.pick(3, 16, 20)
        # A recurrence with more gain would amplify its rounding errors.
        w, r = self.weights(1, gates * units, x.channels) * 4, self.weights(1, gates * units, units)
        more = {"linear_before_reset": self.pick(0, 1)} if op == "GRU" else {}
        first = self.pick([], ["", self.weights(1, 1, units)])
        y = self.add("Transpose", x.name, perm=[2, 0, 1])
        y = self.add(
            op, y, w, r, self.weights(1, 2 * gates * units), *first, hidden_size=units, **more
        )
        y = self.add("Transpose", self.add("Squeeze", y, [1]), perm=[1, 2, 0])
        is_padded = any(node.op_type in ("Pad", "ConvTranspose") for node in self.nodes)
        return Signal(y, units, x.rate, x.is_tight and not is_padded)

    def spectrum(self, x: Signal) -> Signal:
        hop = self.pick(1, 2, 4) if x.rate > Fraction(1, 3) else 1
        y = self.add("Transpose", self.add("Slice", x.name, [0], [1], [1]), perm=[0, 2, 1])
        y = self.add("STFT", y, np.int64(hop), self.weights(8) / 4)
        y = self.add("Transpose", self.add("Reshape", y, [1, -1, 10]), perm=[0, 2, 1])
        return Signal(y, 10, x.rate / hop, x.is_tight)


def random_stream(seed: int, chains: int, even: bool) -> tuple[onnx.ModelProto, list[Signal]]:
    """Chains of layers on one input 'x'. Even ones have no strides, loops or kernels."""
    b = Builder(seed)
    layers: list[Callable[[Signal], Signal]] = [b.conv, b.mix, b.pad, b.crop, b.pointwise]
    layers += [b.conv, b.shortcut, b.total, b.pool]
    if not even:
        layers += [b.transposed, b.transposed, b.image, b.recurrent, b.recurrent, b.spectrum]
    outputs = []
    for _ in range(chains):
        x, length = Signal("x", 2), b.pick(3, 4, 5)
        while length:
            count = len(b.nodes)
            y = b.pick(*layers)(x)
            if even and y.rate != 1:
                del b.nodes[count:]
            else:
                x, length = y, length - 1
        outputs.append(x)
    inputs = {"x": np.zeros((1, 2, 1), np.float32)}
    names = [each.name for each in outputs]
    return make_model(
        b.nodes, inputs, names, constants=b.constants, shapes={"x": [1, 2, "time"]}
    ), outputs
