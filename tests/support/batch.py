"""Runs many models as one, since starting the compilers costs more than a small model does."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx

from .program import Compiled, onnxcc
from .values import load_values


@dataclass
class Job:
    model: onnx.ModelProto
    inputs: list[bytes]  # encoded, in the graph's order


@dataclass
class Failure:
    message: str


Outcome = list[Any] | Failure


def add_prefix(graph: onnx.GraphProto, prefix: str) -> None:
    declared = [*graph.input, *graph.output, *graph.value_info]
    for each in (*declared, *graph.initializer):
        each.name = prefix + each.name
    for each in declared:
        for dim in each.type.tensor_type.shape.dim:
            if dim.dim_param:
                dim.dim_param = prefix + dim.dim_param
    for node in graph.node:
        node.name = prefix + node.name
        for names in (node.input, node.output):
            names[:] = [name and prefix + name for name in names]
        for attribute in node.attribute:
            if attribute.HasField("g"):
                add_prefix(attribute.g, prefix)


def kind_of(model: onnx.ModelProto) -> object:
    """Equal for models that can be merged. Gradient names values in its attributes, so cannot."""
    shared = [*model.opset_import, *model.functions]
    shared += [model.graph] * any(node.op_type == "Gradient" for node in model.graph.node)
    return tuple(each.SerializeToString() for each in shared)


def side_by_side(models: Sequence[onnx.ModelProto]) -> onnx.ModelProto:
    if len(models) == 1:
        return models[0]
    whole = onnx.ModelProto(ir_version=max(model.ir_version for model in models))
    whole.opset_import.extend(models[0].opset_import)
    whole.functions.extend(models[0].functions)
    for number, model in enumerate(models):
        part = onnx.GraphProto()
        part.CopyFrom(model.graph)
        add_prefix(part, f"job{number}_")
        whole.graph.MergeFrom(part)
    return whole


def run_as_one(jobs: Sequence[Job], options: Sequence[str], optimise: str) -> Outcome:
    model = side_by_side([job.model for job in jobs])
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "model.onnx").write_bytes(model.SerializeToString())
        compiled = Compiled(work / "model.c")
        done = onnxcc(work / "model.onnx", "-o", compiled.path, *options, status=None)
        if not done.returncode:
            for i, encoded in enumerate(each for job in jobs for each in job.inputs):
                (work / f"input_{i}.pb").write_bytes(encoded)
            folders = ["--inputs", work, "--outputs", work]
            flags = compiled.flags(optimise)
            done = onnxcc("run", compiled.path, *folders, status=None, CFLAGS=flags)
        if done.returncode:
            return Failure(f"status {done.returncode}: {done.stderr}")
        return load_values(work, "output", model.graph.output)


def run_batch(jobs: Sequence[Job], options: Sequence[str], optimise: str = "-O0") -> list[Outcome]:
    """The models must be of one kind. A batch that fails is split."""
    if not jobs:
        return []
    try:
        outcome = run_as_one(jobs, options, optimise)
    except subprocess.TimeoutExpired as error:
        outcome = Failure(str(error))
    if len(jobs) == 1:
        return [outcome]
    if not isinstance(outcome, Failure):
        values = iter(outcome)
        return [[next(values) for _ in job.model.graph.output] for job in jobs]

    if named := re.search(r"error: node 'job(\d+)_", outcome.message):
        at = int(named[1])
        outcomes = run_batch([*jobs[:at], *jobs[at + 1 :]], options, optimise)
        outcomes.insert(at, *run_batch([jobs[at]], options, optimise))
    else:
        halves = jobs[: len(jobs) // 2], jobs[len(jobs) // 2 :]
        outcomes = [each for half in halves for each in run_batch(half, options, optimise)]
    if not any(isinstance(each, Failure) for each in outcomes):
        outcomes[0] = Failure(f"only among {len(jobs)} models: {outcome.message}")
    return outcomes
