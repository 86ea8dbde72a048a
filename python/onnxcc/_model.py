from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import Error, InputError
from ._library import Library, Tensor
from ._runner import Runner
from ._state import State
from ._types import Array
from ._values import NodeArg, OptionalValue, TensorValue, values_of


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
        self._input_names = dict.fromkeys(each.name for each in self._inputs)
        self._output_positions = {each.name: i for i, each in enumerate(self._outputs)}
        self._has_plain_outputs = all(type(each) is TensorValue for each in self._outputs)
        self._runner = Runner(library)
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
        self._runner.seeds.seed(number)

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

        results = self._runner.run_plain(input_feed, state) if type(input_feed) is dict else None
        if results is None:
            results = self._runner.run(self._split(input_feed), state)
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

    def _split(self, feed: Mapping[str, Any]) -> list[tuple[Tensor, Array]]:
        if not isinstance(feed, Mapping):
            raise InputError(f"the inputs are a dict by name, not a {type(feed).__name__}")
        for name in feed:
            if name not in self._input_names:
                known = quoted(list(self._input_names))
                raise InputError(f"the model has no input '{name}'; it takes {known}")
        inputs: list[tuple[Tensor, Array]] = []
        for each in self._inputs:
            given = feed.get(each.name)
            if given is None and not isinstance(each, OptionalValue):
                raise InputError(f"the input '{each.name}' is missing")
            inputs += zip(each.tensors, each.split(given), strict=False)
        return inputs
