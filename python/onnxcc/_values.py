"""A model's inputs and outputs as Python has them, and the tensors that stand for each.

docs/generated-code.md says how sequences, optionals and maps are laid out.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InputError
from ._library import STRING, Role, Tensor
from ._types import Array, element_type

INT64 = 7
ITEM_MOST_RANK = 8
TABLE_COLUMNS = 2 + ITEM_MOST_RANK


@dataclass(frozen=True)
class NodeArg:
    """An input or an output, as ONNX Runtime describes it."""

    __module__ = "onnxcc"

    name: str
    type: str  # such as "tensor(float)"
    shape: list[int | str | None]


class Value(ABC):
    def __init__(self, name: str, type: str, tensors: Sequence[Tensor]) -> None:
        self.name, self.type, self.tensors = name, type, tensors
        self.shape: Sequence[int | str | None] = ()

    def describe(self) -> NodeArg:
        return NodeArg(self.name, self.type, list(self.shape))

    @abstractmethod
    def split(self, given: Any) -> list[Array]:
        """An array for each tensor."""

    @abstractmethod
    def join(self, arrays: Sequence[Array]) -> Any:
        """The reverse."""


class TensorValue(Value):
    def __init__(self, tensor: Tensor) -> None:
        self.element = element_type(tensor.type)
        super().__init__(tensor.name, f"tensor({self.element.name})", [tensor])
        self.shape = tensor.shown_shape

    def split(self, given: Any) -> list[Array]:
        return [self.element.array_from(given, self.name)]

    def join(self, arrays: Sequence[Array]) -> Any:
        return arrays[0]


class SequenceValue(Value):
    def __init__(self, elements: Tensor, table: Tensor) -> None:
        self.element = element_type(elements.type)
        name = elements.name.removesuffix("_elements")
        super().__init__(name, f"seq(tensor({self.element.name}))", [elements, table])

    def split(self, given: Any) -> list[Array]:
        if not isinstance(given, list | tuple):
            raise InputError(f"the input '{self.name}' takes a list, not {type(given).__name__}")
        items = [self.element.array_from(each, self.name) for each in given]
        table, start = np.zeros((len(items), TABLE_COLUMNS), np.int64), 0
        for row, item in zip(table, items, strict=True):
            if item.ndim > ITEM_MOST_RANK:
                raise InputError(
                    f"the input '{self.name}' has an item of over {ITEM_MOST_RANK} axes"
                )
            row[: 2 + item.ndim] = (start, item.ndim, *item.shape)
            start += item.size
        flat = [np.empty(0, self.element.dtype), *(item.ravel() for item in items)]
        return [np.concatenate(flat), table]

    def join(self, arrays: Sequence[Array]) -> Any:
        elements, table = arrays
        items = [(start, sizes[:rank]) for start, rank, *sizes in table.tolist()]
        return [elements[at : at + math.prod(shape)].reshape(shape).copy() for at, shape in items]


class MapValue(Value):
    def __init__(self, keys: Tensor, values: Tensor) -> None:
        self.key, self.element = element_type(keys.type), element_type(values.type)
        type = f"map({self.key.name},tensor({self.element.name}))"
        super().__init__(keys.name.removesuffix("_keys"), type, [keys, values])

    def split(self, given: Any) -> list[Array]:
        if not isinstance(given, Mapping):
            raise InputError(f"the input '{self.name}' takes a dict, not {type(given).__name__}")
        return [
            self.key.array_from(list(given), self.name),
            self.element.array_from(list(given.values()), self.name),
        ]

    def join(self, arrays: Sequence[Array]) -> Any:
        return dict(zip(arrays[0].tolist(), arrays[1].tolist(), strict=True))


class LabelledRows(TensorValue):
    """The result of a ZipMap, which is only ever an output."""

    def __init__(self, rows: Tensor) -> None:
        super().__init__(rows)
        key = element_type(STRING if isinstance(rows.labels[0], str) else INT64)
        self.type, self.shape = f"seq(map({key.name},{self.type}))", ()

    def join(self, arrays: Sequence[Array]) -> Any:
        return [dict(zip(self.tensors[0].labels, row, strict=True)) for row in arrays[0].tolist()]


class OptionalValue(Value):
    def __init__(self, presence: Tensor, content: Value) -> None:
        super().__init__(content.name, f"optional({content.type})", [presence, *content.tensors])
        self.content, self.shape = content, content.shape

    def split(self, given: Any) -> list[Array]:
        """With None, it gives no arrays for the content, whose sizes may follow from others."""
        return [np.array(False)] if given is None else [np.array(True), *self.content.split(given)]

    def join(self, arrays: Sequence[Array]) -> Any:
        return self.content.join(arrays[1:]) if arrays[0] else None


def next_value(first: Tensor, rest: Iterator[Tensor]) -> Value:
    match first.role:
        case Role.PRESENCE:
            return OptionalValue(first, next_value(next(rest), rest))
        case Role.ELEMENTS:
            return SequenceValue(first, next(rest))
        case Role.KEYS:
            return MapValue(first, next(rest))
        case Role.LABELLED_ROWS:
            return LabelledRows(first)
    return TensorValue(first)


def values_of(tensors: Sequence[Tensor]) -> list[Value]:
    rest = (each for each in tensors if not each.is_in_state)
    return [next_value(first, rest) for first in rest]
