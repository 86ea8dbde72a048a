"""Builds the C for the graph fuzzer's models under the sanitizers, and runs it on awkward data."""

import math
import re
import tempfile
import zlib
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from support.models import Array
from support.program import BUILD, Compiled, execute, onnxcc

LARGEST_INPUT = 100_000
LARGEST_WORKSPACE = 50_000_000
TIMED_OUT = 124  # the status of timeout(1)
SECONDS = 20  # a valid model may ask for any amount of work
FLAGS = "-std=c99 -Wall -Wextra -Werror -g -fsanitize=address,undefined -fno-sanitize-recover=all"
# The options with which code needs another machine, or other inputs.
NOT_RUNNABLE = re.compile("neon|cortex|rv32|avx512|program-memory|channels-last|const")
FAULT = re.compile(r"ERROR: \w+Sanitizer|runtime error|the C compiler|was killed")


def awkward_array(dtype: np.dtype[np.generic], shape: list[int], seed: int) -> Array:
    dice = np.random.default_rng(seed)
    if dtype.kind == "O":
        return dice.choice(np.array(["", "1", "a b", "é"], object), shape)
    numbers = dice.integers(-1, 4, shape).astype(float)
    if seed % 3 == 0:
        edges = [math.nan, math.inf, -math.inf, 2.0**31, -(2.0**63), 2.0**62]
        numbers = np.where(dice.random(shape) < 0.3, dice.choice(edges, shape), numbers)
    with np.errstate(all="ignore"):
        return np.asarray(numbers).astype(dtype)


def run_time_size(dim: onnx.TensorShapeProto.Dimension, seed: int) -> int:
    """Mostly one size for all, since most models refuse dimensions that differ."""
    return (seed if seed % 4 else zlib.crc32(str(dim).encode(), seed)) % 7


def save_awkward_inputs(graph: onnx.GraphProto, folder: Path, seed: int) -> bool:
    constants = {each.name for each in graph.initializer}
    for i, each in enumerate(each for each in graph.input if each.name not in constants):
        declared = each.type.tensor_type
        shape = [
            dim.dim_value
            if dim.HasField("dim_value") and dim.dim_value >= 0
            else run_time_size(dim, seed)
            for dim in declared.shape.dim
        ]
        if not declared.elem_type or math.prod(max(size, 1) for size in shape) > LARGEST_INPUT:
            return False
        array = awkward_array(helper.tensor_dtype_to_np_dtype(declared.elem_type), shape, seed + i)
        onnx.save_tensor(numpy_helper.from_array(np.asarray(array)), folder / f"input_{i}.pb")
    return True


def fault_in_code(path: Path) -> str | None:
    """'' if the code is clean, and None if there is none to run."""
    model = onnx.load_model_from_string(path.read_bytes())
    if NOT_RUNNABLE.search(model.doc_string):
        return None
    options = [word for option in model.doc_string.split() for word in option.split("=", 1)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        code = Compiled(folder / "model.c")
        done = onnxcc(path, "-o", code.path, *options, status=None)
        workspace = re.search(r"workspace\D+(\d+) bytes", done.stdout)
        if done.returncode or (workspace and int(workspace[1]) > LARGEST_WORKSPACE):
            return None
        if not save_awkward_inputs(model.graph, folder, zlib.crc32(path.read_bytes())):
            return None
        done = execute(
            *("timeout", SECONDS, BUILD / "bin/onnxcc", "run", code.path),
            *("--inputs", folder, "--outputs", folder),
            status=None,
            CFLAGS=f"{code.flags('-O0')} {FLAGS}",
            ASAN_OPTIONS="exitcode=99:max_allocation_size_mb=256:allocator_may_return_null=1",
        )
    return done.stderr if done.returncode != TIMED_OUT and FAULT.search(done.stderr) else ""
