"""Runs ONNX's node test cases, many in each model. All must pass."""

import argparse
import json
import re
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import onnx

from support.batch import Failure, Job, kind_of, run_batch
from support.program import BUILD
from support.values import load_values

from .cases import case_folders
from .verdict import compare

BATCH = 100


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
            given = load_values(data, "input", job.model.graph.input)
            expected = load_values(data, "output", job.model.graph.output)
            tolerances = json.loads((data.parent / "tolerances.json").read_text())
            compare(job.model, given, expected, outcome, tolerances)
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
