"""Runs ONNX's node test cases. Each must pass, unless refused.txt says that it is refused."""

import argparse
import contextlib
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from support.compare import assert_same, assert_same_outline
from support.program import BUILD, Compiled, onnxcc
from support.values import load_values

from .cases import case_folders

REFUSED_LIST = Path(__file__).with_name("refused.txt")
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


def compare(case: Path, data: Path, results: Path) -> None:
    model = onnx.load(case / "model.onnx")
    names = [each.name for each in model.graph.input]
    inputs = dict(zip(names, load_values(data, "input", model.graph.input), strict=True))
    expected = load_values(data, "output", model.graph.output)
    got = load_values(results, "output", model.graph.output)
    if is_random(model, inputs):
        for each, wanted in zip(got, expected, strict=True):
            assert_same_outline(each, wanted)
        return

    tolerances = json.loads((case / "tolerances.json").read_text())
    if is_close(got, expected, tolerances):
        return
    # A few cases store more precision than their nodes have, or rounding noise beyond their own
    # tolerance. Where ONNX's evaluator misses the stored result too, it is the standard instead.
    with contextlib.suppress(Exception):
        for other in evaluations(model, inputs):
            if is_close(got, other, tolerances) and not is_close(other, expected, tolerances):
                return
    assert_close(got, expected, **tolerances)


def try_case(options: list[str], case: Path) -> tuple[str, str]:
    """The verdict (passed, refused or failed), and what explains it."""
    with tempfile.TemporaryDirectory() as work:
        compiled, results = Compiled(Path(work, "model.c")), Path(work, "results")
        try:
            done = onnxcc(case / "model.onnx", "-o", compiled.path, *options, status=None)
            if done.returncode:
                return "refused" if done.returncode == 1 else "failed", done.stderr
            for data in sorted(case.glob("test_data_set_*")):
                flags = compiled.flags(optimise="-O0")
                onnxcc("run", compiled.path, "--inputs", data, "--outputs", results, CFLAGS=flags)
                compare(case, data, results)
        except Exception as error:
            return "failed", str(error)
    return "passed", ""


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.epilog = "Other options, such as --target native, are passed to onnxcc."
    parser.add_argument("-k", default="", metavar="REGEX", help="only cases whose names match")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth case")
    parser.add_argument("--update", action="store_true", help="bring refused.txt up to date")
    arguments, options = parser.parse_known_args()

    cases = [case for case in case_folders(BUILD) if re.search(arguments.k, case.name)]
    cases = cases[:: arguments.every]
    refused = set(REFUSED_LIST.read_text().split())
    counts: Counter[str] = Counter()
    surprises = 0
    with ProcessPoolExecutor() as pool:
        outcomes = pool.map(partial(try_case, options), cases, chunksize=4)
        for case, (verdict, detail) in zip(cases, outcomes, strict=True):
            counts[verdict] += 1
            if arguments.update and verdict != "failed":
                (refused.add if verdict == "refused" else refused.discard)(case.name)
            if verdict != ("refused" if case.name in refused else "passed"):
                surprises += 1
                detail = " ".join(detail.split())[:400] or "take it off the list with --update"
                print(f"{verdict} {case.name}: {detail}", flush=True)

    if arguments.update:
        REFUSED_LIST.write_text("".join(f"{name}\n" for name in sorted(refused)))
    tally = ", ".join(f"{counts[each]} {each}" for each in ("passed", "refused", "failed"))
    print(f"{len(cases)} cases: {tally}; {surprises} not as expected")
    return 1 if surprises or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
