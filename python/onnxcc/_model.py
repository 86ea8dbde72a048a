import ctypes
import math
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._errors import Error, InputError
from ._library import Kind, Library, Tensor
from ._sizes import Plan, Shape, grown_capacities, shape_of
from ._state import State
from ._types import Array, element_type
from ._values import NodeArg, OptionalValue, TensorValue, values_of

BAD_DIMS, BAD_CAPACITY = 1, 3
MOST_PLANS = 1024


def address_of(array: Any) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # several times as fast
    except (TypeError, ValueError, BufferError):  # it is read-only, empty, or of an unusual type
        return int(array.ctypes.data)


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "none"


class Model:
    """A compiled model, from `load`. It runs as an onnxruntime.InferenceSession does.

    Threads may share one, and their runs go on at once, unless they share a state too.
    """

    __module__ = "onnxcc"

    def __init__(self, library: Library) -> None:
        self._library = library
        self._inputs, self._outputs = values_of(library.inputs), values_of(library.outputs)
        self._output_positions = {each.name: i for i, each in enumerate(self._outputs)}
        self._has_plain_outputs = all(type(each) is TensorValue for each in self._outputs)
        self._elements = [element_type(each.type) for each in library.inputs]
        self._pointer_array = ctypes.c_void_p * library.tensor_count
        self._writes_dims = any(each.kind != Kind.GIVEN for each in library.dims)
        self._has_seed = any(each.kind == Kind.SEED for each in library.dims)
        self._seeds = random.Random()
        self._plans: dict[tuple[Any, ...], Plan] = {}
        self._capacities: dict[int, int] = {}
        self._workspaces: list[tuple[int, int, Array]] = []  # idle: bytes, address and owner
        self._state = State(library) if library.has_state else None

    def get_inputs(self) -> list[NodeArg]:
        return [each.describe() for each in self._inputs]

    def get_outputs(self) -> list[NodeArg]:
        return [each.describe() for each in self._outputs]

    @property
    def state(self) -> State:
        """The one that `run` uses if it is given none."""
        if self._state is None:
            raise Error("the model has no state\nhint: load it with state={'INPUT': 'OUTPUT'}")
        return self._state

    def new_state(self) -> State:
        """For another stream, which shares the code and the weights."""
        return State(self.state._library)

    def reset(self) -> None:
        """Starts the model's own stream anew."""
        self.state.reset()

    def seed(self, number: int) -> None:
        """Makes the random numbers of the runs that follow repeatable."""
        self._seeds.seed(number)

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: object = None,
        *,
        state: State | None = None,
    ) -> list[Any]:
        """Gives the named outputs, or all of them for None. `run_options` is ignored.

        A tensor is an array, a sequence a list, a map a dict, and an empty optional None.
        """
        positions = self._positions_of(output_names) if output_names else None
        if state is None:
            state = self._state
        elif state._library is not self._library:
            raise InputError("the state is another model's")

        tensors, arrays = self._split(input_feed)
        pointers = self._pointer_array()
        kept: list[Any] = []
        for tensor, array in zip(tensors, arrays, strict=False):
            kept.append(self._elements[tensor.position].store(array, tensor.name, kept))
            pointers[tensor.position] = address_of(kept[-1])

        key = (*[array.shape for array in arrays], *[tensor.position for tensor in tensors])
        seed = self._seeds.getrandbits(64) if self._has_seed else 0
        results = None
        while results is None:
            plan = self._plans.get(key) or self._plan(key, tensors, [each.shape for each in arrays])
            results = self._try(plan, pointers, state, seed)

        if not self._has_plain_outputs:
            rest = iter(results)
            results = [each.join([next(rest) for _ in each.tensors]) for each in self._outputs]
        return results if positions is None else [results[i] for i in positions]

    def _positions_of(self, names: Sequence[str]) -> list[int]:
        if isinstance(names, str):
            raise InputError(f"the outputs' names are a list, such as [{names!r}]")
        try:
            return [self._output_positions[name] for name in names]
        except KeyError as unknown:
            known = quoted(list(self._output_positions))
            raise InputError(f"the model has no output {unknown}; it has {known}") from None

    def _split(self, feed: Mapping[str, Any]) -> tuple[list[Tensor], list[Array]]:
        tensors: list[Tensor] = []
        arrays: list[Array] = []
        if type(feed) is not dict and not isinstance(feed, Mapping):
            raise InputError(f"the inputs are a dict by name, not a {type(feed).__name__}")
        found = 0
        for each in self._inputs:
            given = feed.get(each.name)
            if given is None and not isinstance(each, OptionalValue):
                self._check_names(feed)
                raise InputError(f"the input '{each.name}' is missing")
            found += given is not None
            parts = each.split(given)
            tensors += each.tensors[: len(parts)]
            arrays += parts
        if found != len(feed):
            self._check_names(feed)
        return tensors, arrays

    def _check_names(self, feed: Mapping[str, Any]) -> None:
        names = [each.name for each in self._inputs]
        for name in feed:
            if name not in names:
                raise InputError(f"the model has no input '{name}'; it takes {quoted(names)}")

    def _plan(self, key: tuple[Any, ...], tensors: list[Tensor], shapes: list[Shape]) -> Plan:
        plan = Plan(self._library, list(zip(tensors, shapes, strict=True)), self._capacities)
        if len(self._plans) >= MOST_PLANS:
            self._plans = {}
        self._plans[key] = plan
        return plan

    def _take_workspace(self, size: int) -> tuple[int, int, Array]:
        try:
            idle = self._workspaces.pop()
            if idle[0] >= size:
                return idle
        except IndexError:
            pass
        fresh = np.empty(size, np.uint8)
        return size, fresh.ctypes.data, fresh

    def _try(self, plan: Plan, pointers: Any, state: State | None, seed: int) -> list[Any] | None:
        """Gives an array for each output tensor, or None if a capacity had to grow."""
        library, dims = self._library, plan.dims
        if self._writes_dims:
            dims = type(dims).from_buffer_copy(dims)
            if self._has_seed:
                dims[-1] = seed
        blanks, results = [], []
        for tensor, element, shape, _ in plan.absent:
            blanks.append(element.blank(shape))
            pointers[tensor.position] = address_of(blanks[-1])
        for tensor, element, shape, _ in plan.outputs:
            results.append(np.empty(shape, element.stored))
            pointers[tensor.position] = address_of(results[-1])

        workspace = self._take_workspace(plan.workspace_bytes)
        try:
            if state is None:
                status = library.run(workspace[1], library.weights_address, dims, pointers)
            else:
                with state._lock:
                    status = library.run(
                        workspace[1], library.weights_address, dims, state._address, pointers
                    )
            if status:
                self._grow_or_fail(status, dims)
                return None
            # Strings may point into the workspace, so they are read before it is given back.
            for i, (tensor, element, _, is_final) in enumerate(plan.outputs):
                if not is_final:
                    shape = shape_of(library, dims, tensor)
                    results[i] = element.fetch(results[i], shape, math.prod(shape))
            return results
        finally:
            self._workspaces.append(workspace)

    def _grow_or_fail(self, status: int, dims: Any) -> None:
        grown = grown_capacities(self._library, list(dims)) if status == BAD_CAPACITY else {}
        if not grown:
            message = f"the run failed: {self._library.status_string(status).decode()}"
            raise (InputError if status == BAD_DIMS else Error)(message)
        known = self._capacities
        self._capacities = known | {i: max(size, known.get(i, 0)) for i, size in grown.items()}
        self._plans = {}
