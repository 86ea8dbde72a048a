"""A node in the making. Its schema gives types, attributes and outputs; a generator, shapes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, defs, helper

from support.models import Array

from .case import Case, Shape

KINDS: Any = defs.OpSchema.AttrType
FLOAT_EDGES = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 100.0, -100.0]
WORDS = ["", "a", "A", "the", "cat", "Cat", "a cat", "x,y,,z", "aab"]

FLAGS = """align_corners antialias center_point_box ceil_mode count_include_pad detect_negative
    detect_positive exclude_outside exclusive input_forget interleaved inverse is_case_sensitive
    is_causal keepdims largest layout linear_before_reset noop_with_empty_axes periodic reverse
    saturate select_last_index storage_order transA transB upper"""
FACTORS = """alpha beta bias cubic_coeff_a decay_factor extrapolation_value gamma lambd momentum
    norm_coefficient norm_coefficient_post scale softcap spatial_scale threshold"""
# Attributes that mean the same wherever they occur, and that no shape constrains.
CHOICES: dict[str, Sequence[Any]] = {
    **dict.fromkeys(FLAGS.split(), (0, 1)),
    **dict.fromkeys(FACTORS.split(), (0.25, 0.5, 0.75, 1.0, 2.0)),
    "approximate": ["none", "tanh"],
    "epsilon": [1e-3, 0.1],
    "p": [1, 2],
    "output_datatype": [TensorProto.FLOAT, TensorProto.DOUBLE],
}

# A shape, for random elements; the elements themselves; a value's name; or None, to omit it.
Operand = Shape | Array | list[Any] | float | str | None


def element_types(schema: defs.OpSchema, variable: str) -> list[int]:
    allowed = {each.type_param_str: each.allowed_type_strs for each in schema.type_constraints}
    names = sorted(allowed.get(variable, [variable]))
    return [TensorProto.DataType.Value(n[7:-1].upper()) for n in names if n.startswith("tensor(")]


def limits(dtype: np.dtype[Any]) -> tuple[int, int]:
    signed, bits = not dtype.name.startswith("u"), int(dtype.name.partition("int")[2])
    return -(2 ** (bits - 1)) * signed, 2 ** (bits - signed) - 1


class Draft:
    def __init__(self, case: Case, schema: defs.OpSchema) -> None:
        self.case, self.schema = case, schema
        self.op, self.version = schema.name, schema.since_version
        self.declared: Any = schema.attributes
        self.input_names = [each.name for each in schema.inputs]
        self.types: dict[str, int] = {}
        self.operands: dict[int, Operand] = {}
        self.arrays: dict[int, Array] = {}
        self.output_count: int | None = None
        self.has_edges = False
        self.finish: Callable[[str], list[str]] = lambda output: [output]
        self.attributes = {
            name: case.pick(CHOICES[name])
            for name, attribute in sorted(self.declared.items())
            if name in CHOICES and (attribute.required or case.chance(0.7))
            if attribute.type in (KINDS.INT, KINDS.FLOAT, KINDS.STRING)
        }

    def takes(self, name: str) -> bool:
        return name in self.declared or name in self.input_names

    def give(self, **named: Any) -> None:
        """Each becomes an attribute or an input, whichever this version has, or else nothing."""
        for name, value in named.items():
            if name in self.declared:
                self.attributes[name] = value
            elif name in self.input_names:
                self.operands[self.input_names.index(name)] = value

    def choose(self, **named: Sequence[Any] | str) -> None:
        """Gives each one of its options, which may be words in one string."""
        for name, options in named.items():
            options = options.split() if isinstance(options, str) else options
            self.give(**{name: self.case.pick(options)})

    def __getitem__(self, name: str) -> Any:
        """An attribute's value or default, or None."""
        if self.attributes.get(name) is not None or name not in self.declared:
            return self.attributes.get(name)
        default = self.declared[name].default_value
        value = helper.get_attribute_value(default) if default.type else None
        return value.decode() if isinstance(value, bytes) else value

    def type_of(self, variable: str) -> int:
        if variable not in self.types:
            allowed = element_types(self.schema, variable)
            usual = TensorProto.FLOAT in allowed and self.case.chance(0.4)
            self.types[variable] = TensorProto.FLOAT if usual else self.case.pick(allowed)
        return self.types[variable]

    def dtype(self, position: int = 0) -> np.dtype[Any]:
        formal = self.schema.inputs[min(position, len(self.input_names) - 1)]
        return np.dtype(helper.tensor_dtype_to_np_dtype(self.type_of(formal.type_str)))

    def output_type(self) -> int:
        return self.type_of(self.schema.outputs[0].type_str)

    def signed(self, axis: int, rank: int) -> int:
        """Negative axes came with opset 11."""
        return self.case.signed(axis, rank) if self.version >= 11 else axis

    def axis(self, rank: int) -> int:
        """Gives the node an axis, and returns it counted from the front."""
        axis = self.case.between(0, rank - 1)
        self.give(axis=self.signed(axis, rank))
        return axis

    def axes(self, rank: int) -> list[int]:
        axes = self.case.permutation(rank)[: self.case.between(1, max(rank, 1))]
        self.give(axes=[self.signed(axis, rank) for axis in axes])
        return axes

    def uniform(self, shape: Shape, low: float, high: float) -> Array:
        return np.asarray(self.case.random.uniform(low, high, shape))

    def integers(self, shape: Shape, low: int, high: int) -> Array:
        return np.asarray(self.case.random.integers(low, high + 1, shape))

    def elements(self, shape: Shape, position: int = 0) -> Array:
        dtype, random = self.dtype(position), self.case.random
        edges: Sequence[float] = FLOAT_EDGES
        if dtype.kind in "Ob":
            return np.asarray(random.choice(WORDS if dtype.kind == "O" else 2, shape)).astype(dtype)
        if "int" in dtype.name:
            low, high = edges = limits(dtype)
            x = self.integers(shape, max(low, -9), min(high, 9))
        else:
            x = self.case.floats(*shape)
            x = np.round(x * 2) / 2 + 0 if self.case.chance(0.2) else x  # for ties
            if dtype.kind == "c":  # compared exactly, so a sum must not depend on its order
                x = np.round((x + 1j * self.case.floats(*shape)) * 1024) / 1024
        x = np.asarray(x).astype(dtype)
        if self.has_edges:
            chosen = random.random(shape) < 0.3
            x[chosen] = random.choice(np.array(edges, object), int(np.sum(chosen))).astype(dtype)
        return x

    def operand(self, position: int) -> str:
        given = self.operands.get(position)
        if given is None or isinstance(given, str):
            return given or ""
        if isinstance(given, tuple):
            x = self.elements(given, position)
        else:
            x = np.asarray(given).astype(self.dtype(position))
        self.arrays[position] = x
        if self.case.chance(0.6 if position and not isinstance(given, tuple) else 0.2):
            return self.case.constant(x)
        return self.case.input(x, may_vary=isinstance(given, tuple))

    def output_names(self) -> list[str]:
        if self.output_count is not None:
            return [f"y{i}" for i in range(self.output_count)]
        formals = self.schema.outputs
        count = self.case.between(max(self.schema.min_output, 1), len(formals))
        return [f"y{i}" for i in range(count)]

    def add_to_case(self, operands: Sequence[Operand]) -> None:
        self.operands = {**dict(enumerate(operands[: self.schema.max_input])), **self.operands}
        given = [i for i, each in self.operands.items() if each is not None]
        inputs = [self.operand(i) for i in range(max(given, default=-1) + 1)]
        node = onnx.NodeProto(
            op_type=self.op, domain=self.schema.domain, input=inputs, output=self.output_names()
        )
        for name, value in self.attributes.items():
            kind = self.declared[name].type
            if value is not None:
                value = {"FLOAT": float, "INT": int}.get(kind.name, lambda same: same)(value)
                node.attribute.append(helper.make_attribute(name, value, attr_type=int(kind)))
        self.case.nodes.append(node)
        self.case.outputs = [name for output in node.output for name in self.finish(output)]
        self.case.subject = self
