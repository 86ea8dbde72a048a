"""A run's dimensions, from the shapes of its inputs, and the room that follows from them."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any

from ._errors import Error, InputError
from ._library import Kind, Library, Tensor
from ._types import element_type

Shape = tuple[int, ...]
LARGEST_CAPACITY = (1 << 31) - 1


def show(shape: Sequence[object]) -> str:
    return f"[{', '.join('?' if size is None else str(size) for size in shape)}]"


def dims_from(library: Library, inputs: Sequence[tuple[Tensor, Shape]]) -> list[int]:
    dims = [0] * len(library.dims)
    for size in (size for each in library.inputs if not each.is_in_state for size in each.shape):
        if size < 0:  # this stays for an optional that is empty
            dims[-1 - size] = library.dims[-1 - size].min
    setters: dict[int, str] = {}
    for tensor, shape in inputs:
        fault = f"the input '{tensor.name}' has the shape {show(shape)}"
        if len(shape) != len(tensor.shape) or any(
            0 <= wanted != size for wanted, size in zip(tensor.shape, shape, strict=True)
        ):
            raise InputError(f"{fault}, but the model takes {show(tensor.shown_shape)}")
        for axis, size in enumerate(shape):
            if (which := -1 - tensor.shape[axis]) < 0:
                continue
            dim = library.dims[which]
            name = tensor.shown_shape[axis] or f"axis {axis}"
            if which in setters and dims[which] != size:
                raise InputError(f"{fault}, but {name} is {dims[which]} in '{setters[which]}'")
            if not dim.min <= size <= dim.max:
                raise InputError(f"{fault}, but {name} must be from {dim.min} to {dim.max}")
            dims[which], setters[which] = size, tensor.name
    return dims


def shape_of(library: Library, dims: "ctypes.Array[ctypes.c_size_t]", tensor: Tensor) -> Shape:
    shape = (ctypes.c_size_t * len(tensor.shape))()
    library.shape(dims, tensor.position, shape)
    return tuple(shape)


def is_open(library: Library, tensor: Tensor) -> bool:
    """Whether only the run tells its shape. A computed size may follow from any dimension."""
    kinds = [each.kind for each in library.dims]
    return Kind.RESULT in kinds and any(
        size < 0 and (-1 - size >= len(kinds) or kinds[-1 - size] != Kind.GIVEN)
        for size in tensor.shape
    )


class Plan:
    """All that runs with the same shapes have in common."""

    def __init__(
        self, library: Library, inputs: Sequence[tuple[Tensor, Shape]], capacities: dict[int, int]
    ) -> None:
        values = dims_from(library, inputs)
        for which, capacity in capacities.items():
            values[which] = capacity
        self.dims = (ctypes.c_size_t * len(values))(*values)
        self.shown_inputs = ", ".join(f"'{tensor.name}' {show(shape)}" for tensor, shape in inputs)
        self.workspace_bytes: int = library.workspace_bytes(self.dims)
        if not self.workspace_bytes:
            raise InputError(f"the model cannot take these shapes together: {self.shown_inputs}")

        given = {tensor.position for tensor, _ in inputs}
        self.blanks = [
            (each.position, element_type(each.type).blank(library.count(self.dims, each.position)))
            for each in library.inputs
            if each.position not in given and not each.is_in_state
        ]
        self.rooms: list[tuple[int, Shape, Any]] = []  # each output's position, shape and dtype
        self.unfinished: list[tuple[int, Tensor]] = []  # rooms that are not results as they are
        for tensor in library.outputs:
            if not tensor.is_in_state:
                self.add_room(library, tensor)

    def add_room(self, library: Library, tensor: Tensor) -> None:
        element = element_type(tensor.type)
        if element.stored == element.dtype and not is_open(library, tensor):
            shape = shape_of(library, self.dims, tensor)
            if math.prod(shape) == library.count(self.dims, tensor.position):
                self.rooms.append((tensor.position, shape, element.dtype))
                return
        self.unfinished.append((len(self.rooms), tensor))
        room = (library.count(self.dims, tensor.position),)
        self.rooms.append((tensor.position, room, element.stored))


def grown_capacities(library: Library, dims: Sequence[int]) -> dict[int, int]:
    """After a run that passed a capacity: larger ones, by their positions."""
    grown = {}
    for needed, dim in zip(dims, library.dims, strict=True):
        if dim.kind != Kind.RESULT or dim.capacity < 0:
            continue
        limit = library.dims[dim.capacity]
        now, most = dims[dim.capacity] or limit.fallback, min(limit.max, LARGEST_CAPACITY)
        if needed > most:
            raise Error(f"the size '{dim.name}' is {needed}, which passes its limit of {most}")
        if needed > now:
            grown[dim.capacity] = min(max(needed, 2 * now), most)
    return grown
