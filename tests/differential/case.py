"""A small random model with its inputs, and the dice that it is made with."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import onnx
from onnx import helper

from support.batch import Job
from support.models import Array, make_model
from support.values import encode_value

T = TypeVar("T")
Shape = tuple[int, ...]

SMALL_SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 6, 7]
TILE_SIZES = [8, 9, 11, 13, 16, 17, 24, 25, 31, 48, 49, 64, 65]


class Case:
    def __init__(self, seed: Sequence[int], opsets: Mapping[str, int]) -> None:
        self.random = np.random.default_rng(seed)
        self.opsets = opsets
        self.nodes: list[onnx.NodeProto] = []
        self.outputs: list[str] = []
        self.arrays: dict[str, Array] = {}
        self.input_shapes: dict[str, list[int | str]] = {}  # the other arrays are constants
        self.subject: Any = None  # the Draft, if the case is about one node
        self.looseness = 1  # rounding errors add up along a graph
        self.integer_slack = 0  # and can tip a quantised value to its neighbour
        self.has_symbols = self.chance(0.25)
        self.may_be_empty = self.chance(0.08)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def chance(self, probability: float = 0.5) -> bool:
        return self.random.random() < probability

    def maybe(self, value: T) -> T | None:
        return value if self.chance(0.6) else None

    def between(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high + 1))

    def several(self, count: int, low: int, high: int) -> list[int]:
        return [self.between(low, high) for _ in range(count)]

    def size(self) -> int:
        return self.pick(TILE_SIZES if self.chance(0.25) else SMALL_SIZES)

    def sizes(self, rank: int, most: int = 1500) -> Shape:
        """None is 0."""
        while np.prod(shape := tuple(self.size() for _ in range(rank))) > most:
            pass
        return shape

    def shape(self, least_rank: int = 0, most_rank: int = 4) -> Shape:
        sizes = self.sizes(self.between(least_rank, most_rank))
        return tuple(0 if self.may_be_empty and self.chance(0.4) else size for size in sizes)

    def stretching_to(self, shape: Shape) -> Shape:
        kept = shape[self.pick([0, self.between(0, len(shape))]) :]
        return tuple(1 if self.chance(0.25) else size for size in kept)

    def signed(self, position: int, count: int) -> int:
        return position - count * self.chance(0.4)

    def permutation(self, count: int) -> list[int]:
        return [int(each) for each in self.random.permutation(count)]

    def floats(self, *shape: int, scale: float = 1) -> Array:
        return np.asarray(self.random.standard_normal(shape) * scale, np.float32)

    def constant(self, value: Any) -> str:
        name = f"x{len(self.arrays)}"
        self.arrays[name] = np.asarray(value)
        return name

    def input(self, value: Array, may_vary: bool = True) -> str:
        name = self.constant(value)
        self.input_shapes[name] = [
            self.pick([size, f"n{size}", f"{name}_{axis}"])
            if may_vary and self.has_symbols
            else size
            for axis, size in enumerate(value.shape)
        ]
        return name

    def add(self, op: str, *inputs: str, **attributes: Any) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [output], **attributes))
        return output

    def job(self) -> Job:
        inputs = {name: self.arrays[name] for name in self.input_shapes}
        constants = {name: x for name, x in self.arrays.items() if name not in inputs}
        model = make_model(
            self.nodes,
            inputs,
            self.outputs,
            constants=constants,
            shapes=self.input_shapes,
            opset=self.opsets,
        )
        return Job(model, list(map(encode_value, inputs.values(), model.graph.input)))

    def __str__(self) -> str:
        def operand(name: str) -> str:
            if (x := self.arrays.get(name)) is None:
                return name
            shape = self.input_shapes.get(name, f" const{list(x.shape)}")
            elements = " ".join(map(str, x.flat)) if x.size <= 8 else "..."
            return f"{x.dtype}{shape} {{{elements}}}"

        def line(node: onnx.NodeProto) -> str:
            attributes = [str(helper.printable_attribute(each))[:70] for each in node.attribute]
            operands = ", ".join([*map(operand, node.input), *attributes])
            return f"{','.join(node.output)} = {node.op_type}({operands})"

        version = f"version {self.subject.version}: " if self.subject else ""
        return version + "; ".join(map(line, self.nodes))
