"""Runs the onnxcc program, and the code that it writes."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx

from .models import Array
from .values import load_values, save_value

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ONNXCC_BUILD", ROOT / "build")).resolve()
SANITIZE = os.environ.get("ONNXCC_SANITIZE") == "ON"

STRICT_FLAGS = "-std=c99 -Wall -Wextra -Werror"
SANITIZER_FLAGS = "-g -fsanitize=address,undefined -fno-sanitize-recover=all" if SANITIZE else ""
# A finding must not look like a refusal, whose status is 1.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
SECONDS = 300

Inputs = Mapping[str, Array] | Iterable[Array]


def execute(
    *arguments: object, status: int | None = 0, **environment: str
) -> subprocess.CompletedProcess[str]:
    """Runs a program, and asserts its exit status unless that is None."""
    done = subprocess.run(
        list(map(str, arguments)),
        env={**os.environ, **SANITIZER_OPTIONS, "ONNXCC_VERIFY_PASSES": "1", **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=SECONDS,
        check=False,
    )
    assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
    return done


def onnxcc(
    *arguments: object, status: int | None = 0, **environment: str
) -> subprocess.CompletedProcess[str]:
    return execute(BUILD / "bin/onnxcc", *arguments, status=status, **environment)


def fresh_folder(prefix: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{prefix}-", dir="."))


def declarations(given: Sequence[onnx.ValueInfoProto], count: int) -> list[onnx.ValueInfoProto]:
    """Whatever has no declaration is a tensor."""
    return [*given, *[onnx.ValueInfoProto()] * count][:count]


def save_inputs(inputs: Inputs, declared: Sequence[onnx.ValueInfoProto] = ()) -> Path:
    folder = fresh_folder("inputs")
    values = list(inputs.values() if isinstance(inputs, Mapping) else inputs)
    for i, each in enumerate(declarations(declared, len(values))):
        save_value(folder / f"input_{i}.pb", values[i], each)
    return folder


def load_outputs(folder: Path, declared: Sequence[onnx.ValueInfoProto] = ()) -> list[Any]:
    count = len(list(folder.glob("output_*.pb")))
    return load_values(folder, "output", declarations(declared, count))


def usual_optimisation() -> str:
    """Optimising triples the time to build, and shows the faults of the compiler's steps rather
    than those of an operator. So the operators' tests leave it to the differential test."""
    return "-O0" if "ops/test_" in os.environ.get("PYTEST_CURRENT_TEST", "") else "-O1"


@dataclass
class Compiled:
    """NAME.c, and the files beside it."""

    path: Path
    summary: str = ""
    graph: onnx.GraphProto = field(default_factory=onnx.GraphProto)  # for the types of its values

    @property
    def source(self) -> str:
        return self.path.read_text()

    @property
    def header(self) -> str:
        return self.path.with_suffix(".h").read_text()

    def flags(self, optimise: str | None = None) -> str:
        optimise = "-O0" if SANITIZE else optimise or usual_optimisation()
        target = re.search(r'#define \w+_CFLAGS "(.*)"', self.header)
        return f"{STRICT_FLAGS} {SANITIZER_FLAGS} {optimise} {target[1] if target else ''}"

    def run(self, inputs: Inputs = ()) -> list[Array]:
        """Builds it strictly, and runs it on inputs in the graph's order."""
        outputs = fresh_folder("outputs")
        arguments = ["--inputs", save_inputs(inputs, self.graph.input), "--outputs", outputs]
        onnxcc("run", self.path, *arguments, CFLAGS=self.flags())
        return load_outputs(outputs, self.graph.output)

    def run_error(self, inputs: Inputs) -> str:
        """What is said of a run that must fail."""
        arguments = [
            "--inputs",
            save_inputs(inputs, self.graph.input),
            "--outputs",
            fresh_folder("outputs"),
        ]
        return onnxcc("run", self.path, *arguments, status=1, CFLAGS=self.flags()).stderr


def save_model(model: onnx.ModelProto | Path) -> Path:
    if isinstance(model, Path):
        return model
    path = fresh_folder("model") / "model.onnx"
    path.write_bytes(model.SerializeToString())
    return path


def compile_model(model: onnx.ModelProto | Path, *options: object) -> Compiled:
    """For `generic` unless the options name a target, since that is the quickest to build."""
    source = fresh_folder("code") / "model.c"
    options = options if "--target" in options else ("--target", "generic", *options)
    summary = onnxcc(save_model(model), "-o", source, *options).stdout
    return Compiled(source, summary, onnx.GraphProto() if isinstance(model, Path) else model.graph)
