import ctypes
import threading
from collections.abc import Iterator, Mapping

import numpy as np

from ._errors import InputError
from ._library import Library

ALIGNMENT = 64


class State(Mapping[str, int]):
    """What one stream's runs leave for the next: a NAME_state.

    As a mapping, it has the sizes along which the state grows. Lowering one forgets what came last.
    """

    __module__ = "onnxcc"
    __hash__ = object.__hash__
    __eq__ = object.__eq__

    def __init__(self, library: Library) -> None:
        self._library = library
        room = np.empty(library.state_bytes + ALIGNMENT, np.uint8)
        self._bytes = room[-room.ctypes.data % ALIGNMENT :][: library.state_bytes]
        self._address = ctypes.c_void_p(self._bytes.ctypes.data)
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        """Starts a new stream."""
        with self._lock:
            self._library.reset(self._address)

    def copy(self) -> "State":
        """Another stream, which goes on from where this one is."""
        other = State(self._library)
        with self._lock:
            other._bytes[:] = self._bytes
        return other

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def _size(self, name: str) -> ctypes.c_size_t:
        return ctypes.c_size_t.from_buffer(self._bytes.data, self._library.state_offsets[name])

    def __getitem__(self, name: str) -> int:
        return self._size(name).value

    def __setitem__(self, name: str, size: int) -> None:
        with self._lock:
            if not 0 <= size <= self[name]:
                raise InputError(
                    f"{name} is {self[name]} and can only be lowered, not set to {size}"
                )
            self._size(name).value = size

    def __iter__(self) -> Iterator[str]:
        return iter(self._library.state_offsets)

    def __len__(self) -> int:
        return len(self._library.state_offsets)

    def __bool__(self) -> bool:
        return True
