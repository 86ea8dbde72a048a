"""Calls a model's run function on arrays, with the sizes and the workspace that they need."""

import ctypes
import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import Error, InputError
from ._library import Kind, Library, Role, Tensor
from ._sizes import Plan, grown_capacities, shape_of
from ._state import State
from ._types import Array, element_type

BAD_DIMS, BAD_CAPACITY = 1, 3
MOST_PLANS = 1024

first_byte: Any = ctypes.c_char.from_buffer
addressof, empty, ndarray = ctypes.addressof, np.empty, np.ndarray


def address_of(array: Array) -> int:
    """Of a contiguous array. The first way is the faster by far, but takes only some."""
    try:
        return addressof(first_byte(array))
    except (TypeError, ValueError, BufferError):
        return array.ctypes.data


class Frame:
    """What one run at a time uses."""

    def __init__(self, library: Library) -> None:
        self.pointers = (ctypes.c_void_p * library.tensor_count)()
        self.grow(0)

    def grow(self, size: int) -> None:
        self.workspace = empty(size, np.uint8)
        self.size, self.address = size, ctypes.c_void_p(self.workspace.ctypes.data)


class Runner:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.seeds = random.Random()
        self.writes_dims = any(each.kind != Kind.GIVEN for each in library.dims)
        self.has_seed = any(each.kind == Kind.SEED for each in library.dims)
        self.plans: dict[tuple[Any, ...], Plan] = {}
        self.capacities: dict[int, int] = {}
        self.idle: list[Frame] = []
        self.inputs = [each for each in library.inputs if not each.is_in_state]
        elements = [element_type(each.type) for each in self.inputs]
        self.expected = [
            (each.position, each.name, element.dtype)
            for each, element in zip(self.inputs, elements, strict=True)
            if each.role == Role.TENSOR and element.stored == element.dtype
        ]
        self.takes_plain_arrays = len(self.expected) == len(self.inputs)

    def take_frame(self) -> Frame:
        try:
            return self.idle.pop()
        except IndexError:
            return Frame(self.library)

    def run_plain(self, feed: dict[str, Any], state: State | None) -> list[Any] | None:
        """The usual case, where a microsecond counts: arrays that fit, in shapes that are known.

        Gives None for anything else, which is for `run`.
        """
        if not self.takes_plain_arrays or len(feed) != len(self.expected):
            return None
        frame = self.take_frame()
        pointers, arrays, shapes = frame.pointers, [], []
        try:
            for position, name, dtype in self.expected:
                array = feed.get(name)
                if type(array) is not ndarray or array.dtype is not dtype:
                    return None
                flags = array.flags
                if not (flags.c_contiguous and flags.aligned):
                    return None
                pointers[position] = address_of(array) if flags.writeable else array.ctypes.data
                arrays.append(array)  # another thread could take it out of the feed
                shapes.append(array.shape)
            plan = self.plans.get(tuple(shapes))
            return self.attempt(plan, frame, state) if plan else None
        finally:
            self.idle.append(frame)

    def run(self, inputs: Sequence[tuple[Tensor, Array]], state: State | None) -> list[Any]:
        """Gives an array for each output tensor. `inputs` lacks the content of empty optionals."""
        frame = self.take_frame()
        try:
            kept: list[Any] = []
            for tensor, array in inputs:
                kept.append(element_type(tensor.type).store(array, tensor.name, kept))
                frame.pointers[tensor.position] = address_of(kept[-1])
            results = None
            while results is None:
                results = self.attempt(self.plan_for(inputs), frame, state)
            return results
        finally:
            self.idle.append(frame)

    def plan_for(self, inputs: Sequence[tuple[Tensor, Array]]) -> Plan:
        shapes = {tensor.position: array.shape for tensor, array in inputs}
        key = tuple(shapes.get(each.position) for each in self.inputs)
        plan = self.plans.get(key)
        if not plan:
            plan = Plan(self.library, [(each, x.shape) for each, x in inputs], self.capacities)
            if len(self.plans) >= MOST_PLANS:
                self.plans = {}
            self.plans[key] = plan
        return plan

    def attempt(self, plan: Plan, frame: Frame, state: State | None) -> list[Any] | None:
        """Gives None if a capacity had to grow."""
        library, dims, pointers = self.library, plan.dims, frame.pointers
        if self.writes_dims:
            dims = type(dims).from_buffer_copy(dims)
            if self.has_seed:
                dims[-1] = self.seeds.getrandbits(64)
        for position, blank in plan.blanks:
            pointers[position] = address_of(blank)
        results = []
        for position, shape, dtype in plan.rooms:
            results.append(room := empty(shape, dtype))
            pointers[position] = address_of(room)
        if frame.size < plan.workspace_bytes:
            frame.grow(plan.workspace_bytes)

        if state is None:
            status = library.run(frame.address, library.weights_address, dims, pointers)
        else:
            with state._lock:
                status = library.run(
                    frame.address, library.weights_address, dims, state._address, pointers
                )
        if status:
            self.grow_or_fail(status, list(dims), plan)
            return None
        for i, tensor in plan.unfinished:
            shape = shape_of(library, dims, tensor)
            results[i] = element_type(tensor.type).fetch(results[i], shape, math.prod(shape))
        return results

    def grow_or_fail(self, status: int, dims: list[int], plan: Plan) -> None:
        grown = grown_capacities(self.library, dims) if status == BAD_CAPACITY else {}
        if not grown:
            reason = self.library.status_string(status).decode()
            if status == BAD_CAPACITY and self.library.has_state:
                reason = "the state is full\nhint: reset it, or raise its bound with dim="
            if status == BAD_DIMS:
                raise InputError(f"{reason}, with the inputs {plan.shown_inputs}")
            raise Error(f"the run failed: {reason}")
        known = self.capacities
        self.capacities = known | {i: max(size, known.get(i, 0)) for i, size in grown.items()}
        self.plans = {}
