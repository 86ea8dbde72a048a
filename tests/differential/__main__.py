"""Compares onnxcc with ONNX Runtime, onnx.reference and its own -O0, on seeded random models."""

import argparse
import os
import sys
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from support.batch import Job, run_batch

from .case import Case
from .faults import EVALUATOR, RUNTIME, known_fault
from .plan import BATCH, batch_of
from .references import Answer, answers
from .verdict import difference

OPTIMISED_EVERY = 13  # the C compiler finds some warnings only as it optimises, which is slow
GRAPHS_TOGETHER = 20  # the C compiler's time grows faster than one function's length
DIFFERENT = "different"


def standing(case: Case, answer: Answer | None) -> str:
    if known_fault(case, RUNTIME) or (not answer and known_fault(case, EVALUATOR)):
        return f"known reference fault ({answer.source if answer else 'only -O0'} instead)"
    return f"compared with {answer.source}" if answer else "no reference (only -O0)"


def save(folder: Path, job: Job) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx").write_bytes(job.model.SerializeToString())
    for i, encoded in enumerate(job.inputs):
        (folder / f"input_{i}.pb").write_bytes(encoded)


def options_for(build: str) -> list[str]:
    return [build] if build == "-O0" else ["--target", build]


def try_batch(arguments: argparse.Namespace, number: int) -> Counter[str]:
    warnings.simplefilter("ignore")  # NumPy's, about the edge values
    cases = batch_of(arguments.seed, number, arguments.k)
    expected, jobs = list(answers(cases)), [case.job() for case in cases]
    builds = [*arguments.targets, *arguments.targets, "-O0"]
    build = builds[number % len(builds)]
    optimise = "-O2" if number % OPTIMISED_EVERY == OPTIMISED_EVERY - 1 else "-O0"
    together = BATCH if cases and cases[0].subject else GRAPHS_TOGETHER
    outcomes = [
        outcome
        for start in range(0, len(jobs), together)
        for outcome in run_batch(jobs[start : start + together], options_for(build), optimise)
    ]

    other = "-O0" if build != "-O0" else builds[0]
    unanswered = [job for job, answer in zip(jobs, expected, strict=True) if not answer]
    second_opinions = iter(run_batch(unanswered, options_for(other)))

    counts: Counter[str] = Counter()
    for i, (case, answer) in enumerate(zip(cases, expected, strict=True)):
        standard = answer or Answer(other, next(second_opinions))
        found = difference(case, outcomes[i], standard)
        counts[DIFFERENT if found else standing(case, answer)] += 1
        if found:
            print(
                f"{number}.{i} {case}\n    {build} against {standard.source}: {found}", flush=True
            )
            if arguments.save:
                save(arguments.save / f"{number}.{i}", jobs[i])
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m differential", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help=f"in batches of {BATCH}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, metavar="BATCH", help="where to start")
    parser.add_argument("-k", default="", metavar="REGEX", help="only these operators, or 'graph'")
    parser.add_argument("--targets", nargs="+", default=["generic", "native"], help="used in turn")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep each case that differs")
    arguments = parser.parse_args()

    start = time.monotonic()
    numbers = range(arguments.first, arguments.first - -arguments.cases // BATCH)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        counts = sum(pool.map(partial(try_batch, arguments), numbers), Counter[str]())
    print(f"{counts.total()} cases in {time.monotonic() - start:.0f} s")
    for name in sorted({*counts, DIFFERENT}):
        print(f"{counts[name]:7} {name}")
    return 1 if counts[DIFFERENT] or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
