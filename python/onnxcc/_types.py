"""ONNX's element types, as NumPy has them and as generated code stores them."""

import ctypes
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Array = NDArray[Any]

# From ONNX's number 1 on: its name, NumPy's if that differs, and its bits if below a byte.
TABLE = """float:float32 uint8 int8 uint16 int16 int32 int64 string:object bool float16
    double:float64 uint32 uint64 complex64 complex128 bfloat16 float8e4m3fn:float8_e4m3fn
    float8e4m3fnuz:float8_e4m3fnuz float8e5m2:float8_e5m2 float8e5m2fnuz:float8_e5m2fnuz
    uint4::4 int4::4 float4e2m1:float4_e2m1fn:4 float8e8m0:float8_e8m0fnu uint2::2 int2::2
    float6e2m3:float6_e2m3fn:6 float6e3m2:float6_e3m2fn:6""".split()
FIRST_OF_ML_DTYPES = 16
NO_TEXT = ctypes.create_string_buffer(1)


@dataclass(frozen=True)
class ElementType:
    name: str
    dtype: np.dtype[Any]
    packed_bits: int  # 0 unless it is below a byte

    @functools.cached_property
    def is_text(self) -> bool:
        return self.name == "string"

    @functools.cached_property
    def stored(self) -> np.dtype[Any]:
        """What generated code counts in."""
        return np.dtype(np.uintp if self.is_text else np.uint8 if self.packed_bits else self.dtype)

    def array_from(self, given: Any, name: str) -> Array:
        """As in ONNX Runtime, lists and numbers are converted, but an array must have the type."""
        has_type = hasattr(given, "dtype")
        try:
            array = np.asarray(given, object if self.is_text else None)
            if not has_type and not self.is_text:
                is_whole = np.can_cast(array.dtype, np.int64, "same_kind")
                if array.size and (
                    array.dtype.kind in "USO" or (self.dtype.kind in "iub" and not is_whole)
                ):
                    raise TypeError(f"it holds {array.dtype}")
                array = np.asarray(given, self.dtype)
        except (TypeError, ValueError, OverflowError) as fault:
            raise InputError(f"the input '{name}' takes {self.name}, but: {fault}") from None
        if array.dtype != self.dtype and array.dtype.newbyteorder() != self.dtype:
            raise InputError(
                f"the input '{name}' takes {self.name}, but got {array.dtype}\n"
                f"hint: convert it with astype('{self.dtype}')"
            )
        return array.astype(self.dtype, copy=False)

    def store(self, array: Array, name: str, kept: list[Any]) -> Array:
        """It is copied only if it must be. `kept` gets what the result points to."""
        if self.is_text:
            strings = (ctypes.c_char_p * array.size)(*(utf8(each, name) for each in array.flat))
            kept.append(strings)
            return np.frombuffer(bytes(strings), np.uintp)
        if self.packed_bits:
            column = np.ascontiguousarray(array).reshape(-1, 1).view(np.uint8)
            bits = np.unpackbits(column, axis=1, count=self.packed_bits, bitorder="little")
            return np.packbits(bits, bitorder="little")
        return array if array.flags.c_contiguous and array.flags.aligned else array.copy()

    def blank(self, count: int) -> Array:
        """What is stored for the content of an empty optional."""
        if self.is_text:
            return np.full(count, ctypes.addressof(NO_TEXT), np.uintp)
        return np.zeros(count, self.stored)

    def fetch(self, stored: Array, shape: tuple[int, ...], count: int) -> Array:
        """The reverse of `store`, from the start of a flat array that may have more room."""
        if self.is_text:
            strings = (ctypes.string_at(each) if each else b"" for each in stored[:count].tolist())
            texts = [each.decode(errors="surrogateescape") for each in strings]
            return np.array(texts, object).reshape(shape)
        if self.packed_bits:
            bits = np.unpackbits(stored, count=count * self.packed_bits, bitorder="little")
            codes = np.packbits(bits.reshape(count, self.packed_bits), axis=1, bitorder="little")
            return codes.view(self.dtype).reshape(shape)
        used = stored[:count].reshape(shape)
        return used if 2 * count >= stored.size else used.copy()


def utf8(string: Any, name: str) -> bytes:
    if not isinstance(string, str | bytes):
        raise InputError(f"the input '{name}' takes strings, but has a {type(string).__name__}")
    try:
        encoded = string.encode(errors="surrogateescape") if isinstance(string, str) else string
    except UnicodeError as fault:
        raise InputError(f"the input '{name}' has a string that is not Unicode: {fault}") from None
    if b"\0" in encoded:
        raise InputError(f"the input '{name}' has a string with a NUL character in it")
    return bytes(encoded)


@functools.cache
def element_type(number: int) -> ElementType:
    name, numpy_name, bits = f"{TABLE[number - 1]}::".split(":")[:3]
    if number < FIRST_OF_ML_DTYPES:
        return ElementType(name, np.dtype(numpy_name or name), 0)
    import ml_dtypes

    return ElementType(name, np.dtype(getattr(ml_dtypes, numpy_name or name)), int(bits or 0))
