"""The readers on their own, through read/probe.c."""

from pathlib import Path

import onnx
from onnx import helper, numpy_helper

from .models import Array
from .program import BUILD, execute


def probe(mode: str, content: bytes | Path, status: int = 0) -> str:
    """What it prints: the result, or the error if `status` is 1."""
    path = content if isinstance(content, Path) else Path("model.onnx")
    if isinstance(content, bytes):
        path.write_bytes(content)
    done = execute(BUILD / "tests/read_probe", mode, path, status=status)
    return done.stderr if status else done.stdout


def read_error(content: bytes | Path) -> str:
    return probe("weights", content, status=1)


def with_weights(*tensors: onnx.TensorProto | onnx.SparseTensorProto) -> bytes:
    dense = [each for each in tensors if isinstance(each, onnx.TensorProto)]
    sparse = [each for each in tensors if isinstance(each, onnx.SparseTensorProto)]
    graph = helper.make_graph([], "g", [], [], dense, sparse_initializer=sparse)
    return bytes(helper.make_model(graph).SerializeToString())


def shown(array: Array) -> str:
    """The line that the probe should print for `array`."""
    tensor = numpy_helper.from_array(array)
    name = onnx.TensorProto.DataType.Name(tensor.data_type).lower()
    blocks = tensor.string_data if name == "string" else [tensor.raw_data]
    return f"{name}[{','.join(map(str, array.shape))}] {' '.join(b.hex() for b in blocks)}\n"
