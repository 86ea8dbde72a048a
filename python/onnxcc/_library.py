"""A model's shared library: its description, and the functions for bindings that NAME.h has.

core/emit/binding.c writes the rest of what is read here.
"""

import ctypes
import json
import mmap
import os
import weakref
from ctypes import POINTER, c_char_p, c_float, c_int, c_size_t, c_ssize_t, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from ._cache import stamp_of
from ._errors import Error

BINDING_FORMAT = 1
STRING = 8


class Role(IntEnum):
    TENSOR = 0
    PRESENCE = 1
    ELEMENTS = 2
    TABLE = 3
    KEYS = 4
    VALUES = 5
    LABELLED_ROWS = 6


class Kind(IntEnum):
    GIVEN = 0
    RESULT = 1
    CAPACITY = 2
    SEED = 3


class TensorInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("rank", c_int),
        ("shape", POINTER(c_ssize_t)),
        ("role", c_int),
        ("label_type", c_int),
        ("label_count", c_int),
        ("labels", c_void_p),
        ("scale", c_float),
        ("zero_point", c_int),
    )


class DimInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_int),
        ("min", c_size_t),
        ("max", c_size_t),
        ("fallback", c_size_t),
        ("capacity", c_int),
    )


class Description(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("checksum", c_char_p),
        ("input_count", c_int),
        ("output_count", c_int),
        ("tensors", POINTER(TensorInfo)),
        ("dim_count", c_int),
        ("dims", POINTER(DimInfo)),
        ("weights_bytes", c_size_t),
    )


@dataclass(frozen=True)
class Tensor:
    position: int
    name: str
    type: int  # as ONNX numbers them
    shape: tuple[int, ...]  # a size; -1 - k for dimension k; or less, if it is computed
    shown_shape: tuple[int | str | None, ...]
    role: int  # a Role, unless it is in the state
    labels: list[Any]
    is_in_state: bool


@dataclass(frozen=True)
class Dim:
    name: str
    kind: Kind
    min: int
    max: int
    fallback: int  # of a capacity
    capacity: int  # the position of the dimension that limits this one, or -1


def text_of(utf8: bytes) -> str:
    return utf8.decode(errors="surrogateescape")


def labels_of(info: TensorInfo) -> list[Any]:
    if info.label_type == STRING:
        return list(map(text_of, ctypes.cast(info.labels, POINTER(c_char_p))[: info.label_count]))
    return list(ctypes.cast(info.labels, POINTER(ctypes.c_int64))[: info.label_count])


def tensor_from(position: int, info: TensorInfo, more: dict[str, Any]) -> Tensor:
    return Tensor(
        position,
        text_of(info.name),
        info.type,
        tuple(info.shape[: info.rank]),
        tuple(more["shape"]),
        info.role,
        labels_of(info),
        more["is_in_state"],
    )


versions_opened: dict[Path, list[Any]] = {}


def open_library(path: Path) -> ctypes.CDLL:
    """The loader goes by name first, so each new file at one path gets another spelling of it."""
    stamp, versions = stamp_of(path), versions_opened.setdefault(path, [])
    if stamp not in versions:
        versions.append(stamp)
    try:
        return ctypes.CDLL(f"{path.parent}/{'./' * versions.index(stamp)}{path.name}", os.RTLD_NOW)
    except OSError as fault:
        raise Error(f"cannot load {fault}") from None


def close_library(handle: int) -> None:
    ctypes.CDLL(None).dlclose(c_void_p(handle))


def mapped_weights(path: Path, size: int) -> "np.ndarray[Any, Any]":
    try:
        with path.open("rb") as file:
            if (found := os.fstat(file.fileno()).st_size) != size:
                raise Error(f"{path} has {found} bytes, but the model's weights have {size}")
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
    except OSError as fault:
        raise Error(f"cannot open the weights {path}: {fault.strerror}") from None


class Library:
    def __init__(self, path: Path) -> None:
        path = path.absolute()
        self.loaded = open_library(path)
        finaliser = weakref.finalize(self, close_library, self.loaded._handle)
        finaliser.atexit = False  # another thread may still be running it
        try:
            binding = json.loads(c_char_p.in_dll(self.loaded, "onnxcc_library").value or b"")
        except ValueError:
            raise Error(f"{path} was not written by 'onnxcc MODEL -o NAME.so'") from None
        if binding["format"] != BINDING_FORMAT:
            raise Error(f"{path} is from another version of onnxcc\nhint: compile the model again")
        self.prefix = binding["prefix"]

        model = self.function("describe", POINTER(Description))().contents
        tensors = [
            tensor_from(i, model.tensors[i], more) for i, more in enumerate(binding["tensors"])
        ]
        self.tensor_count = len(tensors)
        self.inputs, self.outputs = tensors[: model.input_count], tensors[model.input_count :]
        self.dims = [
            Dim(
                each.name.decode(),
                Kind(each.kind),
                each.min,
                each.max,
                each.fallback,
                each.capacity,
            )
            for each in model.dims[: model.dim_count]
        ]
        self.weights, self.weights_address = None, c_void_p()
        if model.weights_bytes:
            self.weights = mapped_weights(
                path.with_name(binding["weights_file"]), model.weights_bytes
            )
            self.weights_address = c_void_p(self.weights.ctypes.data)

        self.workspace_bytes = self.function("workspace_bytes_v", c_size_t, c_void_p)
        self.count = self.function("count_v", c_size_t, c_void_p, c_int)
        self.shape = self.function("shape_v", None, c_void_p, c_int, c_void_p)
        self.status_string = self.function("status_string", c_char_p, c_int)
        self.has_state = "state_sizes" in binding
        if self.has_state:
            self.read_state(binding["state_sizes"])
        else:
            self.run = self.function("run_v", c_int)

    def read_state(self, size_names: list[str]) -> None:
        self.run = self.function("run_state_v", c_int)
        self.reset = self.function("reset", None, c_void_p)
        layout = (c_size_t * (1 + len(size_names))).in_dll(
            self.loaded, f"{self.prefix}_state_layout"
        )
        self.state_bytes: int = layout[0]
        self.state_offsets: dict[str, int] = dict(zip(size_names, layout[1:], strict=True))

    def function(self, name: str, result: Any, *parameters: Any) -> Any:
        """Calling it releases the GIL. It is fastest with no `parameters` to convert."""
        found = getattr(self.loaded, f"{self.prefix}_{name}")
        found.restype, found.argtypes = result, parameters or None
        return found
