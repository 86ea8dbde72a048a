"""Chains of exact element-wise nodes on edge values, for the simplifier. NumPy has the answers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import helper

from support.models import Array

from .case import Case

LENGTH = 24
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
TYPES = [*INTEGERS, "int32", "int64", "bool", "float16", "float32", "float64"]
WHOLE_EDGES = [0, 0, 1, 1, 2, 3, 5, 8, 100, 127, 128, 255, 256, 65535, 2**31, 2**32, -1, -3, -128]
REAL_EDGES = [*WHOLE_EDGES, -0.0, 0.5, 1.5, -2.5, 2.0**-20, 2.0**24 + 1, np.inf, -np.inf, np.nan]


def quotient(a: Array, b: Array) -> Array:
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


# The kinds of type that each takes, and its meaning.
UNARY: dict[str, tuple[str, Callable[..., Any]]] = {
    "Abs": ("fiu", np.abs),
    "BitwiseNot": ("iu", np.invert),
    "Ceil": ("f", np.ceil),
    "Floor": ("f", np.floor),
    "Neg": ("fi", np.negative),
    "Not": ("b", np.logical_not),
    "Round": ("f", np.rint),
    "Sign": ("fiu", np.sign),
}
BINARY: dict[str, tuple[str, Callable[..., Any]]] = {
    "Add": ("fiu", np.add),
    "And": ("b", np.logical_and),
    "BitwiseAnd": ("iu", np.bitwise_and),
    "BitwiseOr": ("iu", np.bitwise_or),
    "BitwiseXor": ("iu", np.bitwise_xor),
    "Div": ("fiu", quotient),
    "Equal": ("bfiu", np.equal),
    "Greater": ("fiu", np.greater),
    "Less": ("fiu", np.less),
    "LessOrEqual": ("fiu", np.less_equal),
    "Max": ("fiu", np.maximum),
    "Min": ("fiu", np.minimum),
    "Mod": ("iu", np.mod),
    "Mul": ("fiu", np.multiply),
    "Or": ("b", np.logical_or),
    "Sub": ("fiu", np.subtract),
    "Xor": ("b", np.logical_xor),
}


def edges_of(dtype: np.dtype[Any]) -> Array:
    if dtype.kind not in "iu":
        return np.array(REAL_EDGES if dtype.kind == "f" else [0, 1]).astype(dtype)
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return np.array([x for x in [*WHOLE_EDGES, low, low + 1, high] if low <= x <= high], dtype)


def is_defined_division(a: Array, b: Array) -> bool:
    """A zero's sign is left open by Min and Max, so floats divide by none either."""
    overflows = a.dtype.kind == "i" and np.any((a == np.iinfo(a.dtype).min) & (b == -1))
    return not overflows and not np.any(b == 0)


def is_defined_cast(x: Array, dtype: np.dtype[Any]) -> bool:
    if x.dtype.kind != "f" or dtype.kind not in "iu":
        return True
    return all(np.iinfo(dtype).min <= each < np.iinfo(dtype).max for each in x.ravel().tolist())


class Chain:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.values: dict[str, Array] = {}
        self.last = self.input(np.dtype(case.pick(TYPES)))
        if case.chance(0.3):
            self.start_from_size()
        for _ in range(case.between(3, 12)):
            case.pick([self.cast, self.unary, self.binary, self.binary, self.where])()
        self.add(self.values[self.last], "Identity", self.last)
        case.outputs = [self.last]

    def input(self, dtype: np.dtype[Any]) -> str:
        x = self.case.random.choice(edges_of(dtype), LENGTH)
        self.values[name := self.case.input(x)] = x
        return name

    def constant(self, x: Any) -> str:
        self.values[name := self.case.constant(x)] = np.asarray(x)
        return name

    def operand(self, dtype: np.dtype[Any]) -> str:
        c = self.case
        if c.chance():
            return self.constant(c.random.choice(edges_of(dtype)))
        earlier = [name for name, x in self.values.items() if x.dtype == dtype]
        return c.pick(earlier) if earlier and c.chance(0.8) else self.input(dtype)

    def add(self, result: Any, op: str, *inputs: str, **attributes: Any) -> None:
        self.last = self.case.add(op, *inputs, **attributes)
        self.values[self.last] = np.asarray(result)

    def start_from_size(self) -> None:
        """Sizes and positions have rules of their own."""
        self.add([LENGTH], "Shape", self.last)
        if self.case.chance():
            self.add(LENGTH, "Squeeze", self.last)
            self.add(np.arange(LENGTH), "Range", self.constant(0), self.last, self.constant(1))

    def pick_operator(self, table: dict[str, tuple[str, Any]]) -> str:
        kind = self.values[self.last].dtype.kind
        return self.case.pick([op for op, (kinds, _) in table.items() if kind in kinds])

    def cast(self) -> None:
        x, dtype = self.values[self.last], np.dtype(self.case.pick(TYPES))
        if is_defined_cast(x, dtype):
            self.add(x.astype(dtype), "Cast", self.last, to=helper.np_dtype_to_tensor_dtype(dtype))

    def unary(self) -> None:
        op = self.pick_operator(UNARY)
        self.add(UNARY[op][1](self.values[self.last]), op, self.last)

    def binary(self) -> None:
        op, other = self.pick_operator(BINARY), self.operand(self.values[self.last].dtype)
        names = self.case.pick([(self.last, other), (other, self.last)])
        a, b = (self.values[name] for name in names)
        if op not in ("Div", "Mod") or is_defined_division(a, b):
            self.add(BINARY[op][1](a, b), op, *names)

    def where(self) -> None:
        if self.values[self.last].dtype == bool:
            dtype = np.dtype(self.case.pick(TYPES))
            names = self.last, self.operand(dtype), self.operand(dtype)
            self.add(np.where(*(self.values[name] for name in names)), "Where", *names)
