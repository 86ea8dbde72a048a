"""A whole test in one call: compile, build, run, and compare with ONNX Runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx

from .compare import ATOL, RTOL, assert_same
from .models import Array, op_model
from .program import Compiled, compile_model, fresh_folder, onnxcc, save_model


def reference(model: onnx.ModelProto, inputs: Mapping[str, Array]) -> list[Any]:
    """ONNX Runtime's outputs, with its optimiser off."""
    import onnxruntime  # slow, and many tests never need it

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return list(session.run(None, dict(inputs)))


def check(
    model: onnx.ModelProto,
    *input_sets: Mapping[str, Array],
    options: Sequence[object] = (),
    expected: Sequence[Array] | None = None,
    rtol: float = RTOL,
    atol: float = ATOL,
) -> Compiled:
    """Compiles once, and checks each set of inputs. `expected` replaces ONNX Runtime."""
    compiled = compile_model(model, *options)
    for inputs in input_sets or [{}]:
        in_order = [inputs[each.name] for each in model.graph.input if each.name in inputs]
        wanted = reference(model, inputs) if expected is None else list(expected)
        assert_same(compiled.run(in_order), wanted, rtol, atol)
    return compiled


def check_op(
    op: str,
    *operands: Array | None,
    options: Sequence[object] = (),
    expected: Sequence[Array] | None = None,
    rtol: float = RTOL,
    atol: float = ATOL,
    **node: Any,
) -> Compiled:
    """Checks the model that op_model makes of the other arguments."""
    model, inputs = op_model(op, *operands, **node)
    return check(model, inputs, options=options, expected=expected, rtol=rtol, atol=atol)


def refusal(model: onnx.ModelProto | Path, *options: object) -> str:
    """What is said of a model that must be refused, and must leave no file."""
    folder = fresh_folder("code")
    said = onnxcc(save_model(model), "-o", folder / "model.c", *options, status=1).stderr
    assert not list(folder.iterdir())
    return said
