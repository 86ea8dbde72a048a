"""What ONNX Runtime and onnx.reference make of a case. They can crash, so run in a child."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import onnx
import onnxruntime  # noqa: F401 (once, and not in each child)
from onnx import helper, version_converter
from onnx.reference import ReferenceEvaluator
from onnx.shape_inference import infer_shapes

from support.batch import Outcome
from support.checks import reference
from support.models import make_model

from .case import Case
from .faults import EVALUATOR, RUNTIME, known_fault

SECONDS = 10
WIDENED = ("float16", "bfloat16", "float64")
# Their results depend on the very type, so float cannot stand in for it.
TYPE_BOUND = ("BitCast", "Cast", "CastLike", "Clip", "QuantizeLinear")


@dataclass
class Answer:
    source: str
    outputs: Outcome
    stands_in: bool = False  # it was computed in float, whatever the case's floats are


def model_of(case: Case, as_float: bool = False) -> onnx.ModelProto:
    """At the node's own opset. Inputs are constants, since Python cannot feed every type."""
    constants = {
        name: x.astype(np.float32) if as_float and x.dtype.name in WIDENED else x
        for name, x in case.arrays.items()
    }
    opsets = {node.domain: case.opsets[node.domain] for node in case.nodes}
    if len(case.nodes) == 1 and case.subject and case.subject.op not in ("If", "Loop", "Scan"):
        opsets = {"": 21, case.subject.schema.domain: case.subject.version}
    return make_model(case.nodes, {}, case.outputs, constants=constants, opset=opsets)


def at_opset_7(case: Case, model: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime has few kernels for older opsets, and ONNX's converter starts at 6."""
    if case.opsets[""] >= 7 or case.nodes[0].domain:
        return model
    model.opset_import[0].version = 6
    return version_converter.convert_version(model, 7)


def can_be_float(case: Case) -> bool:
    n = case.subject
    return not (n and (n.op in TYPE_BOUND or (n.has_edges and n.dtype() == np.float64)))


def output_types(model: onnx.ModelProto) -> list[Any]:
    """As the schemas give them, or None where they cannot."""
    kinds = [each.type.tensor_type.elem_type for each in infer_shapes(model).graph.output]
    return [helper.tensor_dtype_to_np_dtype(kind) if kind else None for kind in kinds]


def run_in_runtime(model: onnx.ModelProto) -> list[Any]:
    """It gives 8-bit floats as their bits."""
    outputs = zip(reference(model, {}), output_types(model), strict=True)
    return [x.view(kind) if kind and x.dtype == np.uint8 else x for x, kind in outputs]


def from_runtime(case: Case) -> Answer:
    with contextlib.suppress(Exception):
        return Answer(RUNTIME, run_in_runtime(model_of(case)))
    as_float = can_be_float(case)
    return Answer(RUNTIME, run_in_runtime(at_opset_7(case, model_of(case, as_float))), as_float)


def from_evaluator(case: Case) -> Answer:
    """It would round each partial sum of 16-bit floats."""
    is_narrow = any(x.dtype.name in WIDENED[:2] for x in case.arrays.values())
    as_float = is_narrow and can_be_float(case)
    model = model_of(case, as_float)
    outputs: Any = ReferenceEvaluator(model).run(None, {})
    # NumPy widens some results, so their types are taken from the schema.
    typed = [np.asarray(x, kind) for x, kind in zip(outputs, output_types(model), strict=False)]
    return Answer(EVALUATOR, typed, as_float)


def answer(case: Case) -> Answer | None:
    for source, ask in [(RUNTIME, from_runtime), (EVALUATOR, from_evaluator)]:
        with contextlib.suppress(Exception):
            if not known_fault(case, source):
                return ask(case)
    return None


def serve(cases: Sequence[Case], pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # ONNX Runtime logs each kernel that it lacks
    for case in cases:
        signal.alarm(SECONDS)
        pipe.send(answer(case))


def answers(cases: Sequence[Case]) -> Iterator[Answer | None]:
    """None for a case that neither can run, or on which one crashes or hangs."""
    context, done = multiprocessing.get_context("fork"), 0
    while done < len(cases):
        reader, writer = context.Pipe(duplex=False)
        child = context.Process(target=serve, args=(cases[done:], writer))
        child.start()
        writer.close()
        try:
            while done < len(cases):
                done += 1
                yield reader.recv()
        except EOFError:
            yield None
        child.join()
