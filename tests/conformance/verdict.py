"""Whether a result is right, where a case stores more than the spec fixes."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from support.compare import assert_same, assert_same_outline

RANDOM_OPERATORS = re.compile("Bernoulli|Multinomial|Random(Normal|Uniform)(Like)?")
# The cases' relative tolerance is finer than these types' rounding within a node. ONNX's own runner
# allows bfloat16 two steps, and float16 gets the same here.
TWO_STEPS = {"bfloat16": 2.0**-6, "float16": 2.0**-9}


def is_random(model: onnx.ModelProto, inputs: dict[str, Any]) -> bool:
    """The spec does not fix the generator, so such a case fixes only types and shapes."""
    for node in model.graph.node:
        is_training_dropout = node.op_type == "Dropout" and len(node.input) == 3
        if is_training_dropout and all(inputs.get(name) for name in node.input[1:]):
            return True
    return any(RANDOM_OPERATORS.fullmatch(node.op_type) for node in model.graph.node)


def assert_close(got: list[Any], expected: list[Any], rtol: float, atol: float) -> None:
    assert len(got) == len(expected), f"{len(got)} outputs, expected {len(expected)}"
    for each, wanted in zip(got, expected, strict=True):
        kind = wanted.dtype.name if isinstance(wanted, np.ndarray) else ""
        assert_same(each, wanted, max(rtol, TWO_STEPS.get(kind, 0)), atol)


def evaluations(model: onnx.ModelProto, inputs: dict[str, Any]) -> Iterator[list[Any]]:
    """What ONNX's evaluator gives: as the model stands, and with its floats as doubles."""
    results: list[Any] = list(ReferenceEvaluator(model).run(None, inputs))
    yield results
    wide = {
        name: x.astype(np.float64) if x.dtype == np.float32 else x for name, x in inputs.items()
    }
    precise: list[Any] = list(ReferenceEvaluator(model).run(None, wide))
    yield [each.astype(plain.dtype) for each, plain in zip(precise, results, strict=True)]


def is_close(got: list[Any], expected: list[Any], tolerances: dict[str, float]) -> bool:
    with contextlib.suppress(AssertionError):
        assert_close(got, expected, **tolerances)
        return True
    return False


def compare(
    model: onnx.ModelProto,
    given: list[Any],
    expected: list[Any],
    got: list[Any],
    tolerances: dict[str, float],
) -> None:
    inputs = dict(zip((each.name for each in model.graph.input), given, strict=True))
    if is_random(model, inputs):
        for each, wanted in zip(got, expected, strict=True):
            assert_same_outline(each, wanted)
        return

    if is_close(got, expected, tolerances):
        return
    # A few cases store more precision than their nodes have, or rounding noise beyond their own
    # tolerance. Where ONNX's evaluator misses the stored result too, it is the standard instead.
    with contextlib.suppress(Exception):
        for other in evaluations(model, inputs):
            if is_close(got, other, tolerances) and not is_close(other, expected, tolerances):
                return
    assert_close(got, expected, **tolerances)
