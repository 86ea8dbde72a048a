"""Tensors, sequences, optionals and maps in .pb files."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

# For each kind of type that is not a tensor: its message, and the conversions from and to it.
CONTAINERS: dict[str | None, tuple[Any, Any, Any]] = {
    "sequence_type": (onnx.SequenceProto, numpy_helper.to_list, numpy_helper.from_list),
    "optional_type": (onnx.OptionalProto, numpy_helper.to_optional, numpy_helper.from_optional),
    "map_type": (onnx.MapProto, numpy_helper.to_dict, numpy_helper.from_dict),
}
TENSOR = (
    onnx.TensorProto,
    numpy_helper.to_array,
    lambda value: numpy_helper.from_array(np.asarray(value)),
)


def encode_value(value: Any, declared: onnx.ValueInfoProto) -> bytes:
    _, _, to_message = CONTAINERS.get(declared.type.WhichOneof("value"), TENSOR)
    message = value if isinstance(value, onnx.TensorProto) else to_message(value)
    return bytes(message.SerializeToString())


def save_value(path: Path, value: Any, declared: onnx.ValueInfoProto) -> None:
    path.write_bytes(encode_value(value, declared))


def load_values(folder: Path, stem: str, declared: Any) -> list[Any]:
    values = []
    for i, each in enumerate(declared):
        message, from_message, _ = CONTAINERS.get(each.type.WhichOneof("value"), TENSOR)
        values.append(from_message(message.FromString((folder / f"{stem}_{i}.pb").read_bytes())))
    return values
