"""Whether onnxcc's outputs are the ones that a reference gave."""

import numpy as np

from support.batch import Failure, Outcome
from support.compare import assert_same_outline
from support.models import Array

from .case import Case
from .references import WIDENED, Answer

# Relative to an element, plus to the tensor's largest, since sums cancel. 16 bits get two steps.
TOLERANCES = {"float64": 1e-6, "float32": 2e-5, "float16": 2.0**-9, "bfloat16": 2.0**-6}
LARGEST_SCALE = 50


def agreeing(got: Array, wanted: Array, tolerance: float, slack: int) -> Array:
    if got.dtype.kind == "c":
        return np.asarray(np.isclose(got, wanted, 0, 0, equal_nan=True))
    if "float" not in got.dtype.name:
        return np.asarray(np.abs(got.astype(int) - wanted) <= slack if slack else got == wanted)
    got, wanted = got.astype(float), wanted.astype(float)
    scale = min(np.abs(wanted[np.isfinite(wanted)]).max(initial=1), LARGEST_SCALE)
    return np.asarray(np.isclose(got, wanted, tolerance, tolerance * scale, equal_nan=True))


def tolerance_of(case: Case, answer: Answer, got: Array) -> float:
    if got.dtype.name not in TOLERANCES:
        return 0
    types = [got.dtype.name, *["float32"] * answer.stands_in]
    if case.subject and not case.subject.op.startswith("Cast"):
        types += [x.dtype.name for x in case.arrays.values()]
    return max(TOLERANCES.get(name, 0) for name in types) * case.looseness


def difference(case: Case, outcome: Outcome, answer: Answer) -> str | None:
    if isinstance(outcome, Failure):
        return " ".join(outcome.message.split())[:300]
    if isinstance(answer.outputs, Failure):
        return difference(case, answer.outputs, answer)
    for name, got, wanted in zip(case.outputs, outcome, answer.outputs, strict=False):
        if answer.stands_in and wanted.dtype == np.float32 and got.dtype.name in WIDENED:
            wanted = wanted.astype(got.dtype)
        try:
            assert_same_outline(got, wanted)
        except AssertionError as error:
            return f"{name}: {error}"
        agrees = agreeing(got, wanted, tolerance_of(case, answer, got), case.integer_slack)
        if len(wrong := np.flatnonzero(~agrees)):
            at = wrong[0]
            values = f"{got.flat[at]!s}, expected {wanted.flat[at]!s}"
            return f"{name}: {len(wrong)} of {got.size} differ; element {at} is {values}"
    return None
