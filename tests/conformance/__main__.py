"""Runs ONNX's node test cases, many in each model. All must pass."""

import argparse
import contextlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from support.batch import Failure, Job, kind_of, run_batch
from support.compare import assert_same, assert_same_outline
from support.program import BUILD
from support.values import load_values

from .cases import case_folders

BATCH = 100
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


def compare(model: onnx.ModelProto, data: Path, got: list[Any]) -> None:
    names = [each.name for each in model.graph.input]
    inputs = dict(zip(names, load_values(data, "input", model.graph.input), strict=True))
    expected = load_values(data, "output", model.graph.output)
    if is_random(model, inputs):
        for each, wanted in zip(got, expected, strict=True):
            assert_same_outline(each, wanted)
        return

    tolerances = json.loads((data.parent / "tolerances.json").read_text())
    if is_close(got, expected, tolerances):
        return
    # A few cases store more precision than their nodes have, or rounding noise beyond their own
    # tolerance. Where ONNX's evaluator misses the stored result too, it is the standard instead.
    with contextlib.suppress(Exception):
        for other in evaluations(model, inputs):
            if is_close(got, other, tolerances) and not is_close(other, expected, tolerances):
                return
    assert_close(got, expected, **tolerances)


def job_of(data: Path) -> Job:
    model = onnx.load(data.parent / "model.onnx")
    count = len(model.graph.input)
    return Job(model, [(data / f"input_{i}.pb").read_bytes() for i in range(count)])


def batches_of(data_sets: list[Path]) -> list[list[Path]]:
    alike = defaultdict(list)
    for data in data_sets:
        alike[kind_of(onnx.load(data.parent / "model.onnx"))].append(data)
    return [each[i : i + BATCH] for each in alike.values() for i in range(0, len(each), BATCH)]


def failures(options: list[str], batch: list[Path]) -> list[str]:
    jobs, found = list(map(job_of, batch)), []
    for data, job, outcome in zip(batch, jobs, run_batch(jobs, options), strict=True):
        try:
            assert not isinstance(outcome, Failure), outcome.message
            compare(job.model, data, outcome)
        except AssertionError as error:
            found.append(f"{data.parent.name}: {' '.join(str(error).split())[:400]}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.epilog = "Other options, such as --target native, are passed to onnxcc."
    parser.add_argument("-k", default="", metavar="REGEX", help="only cases whose names match")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth case")
    arguments, options = parser.parse_known_args()

    cases = [case for case in case_folders(BUILD) if re.search(arguments.k, case.name)]
    cases = cases[:: arguments.every]
    batches = batches_of([data for case in cases for data in sorted(case.glob("test_data_set_*"))])
    with ProcessPoolExecutor() as pool:
        failed = [line for lines in pool.map(partial(failures, options), batches) for line in lines]
    print(*failed, f"{len(cases)} cases in {len(batches)} batches: {len(failed)} failed", sep="\n")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
