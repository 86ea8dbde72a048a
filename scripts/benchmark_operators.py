#!/usr/bin/env python3
"""Times each operator alone against ONNX Runtime, and prints a Markdown table, worst first.

It fails if an output differs from ONNX Runtime's. operator_cases.py has the cases.
"""

import argparse
import ctypes
import os
import re
import shlex
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from benchmark import (
    ROOT,
    Array,
    compiler_flags,
    on_cache_line,
    open_session,
    relative_error,
    repeat_empty_session,
    repeat_library,
    repeat_session,
    seconds_each,
)
from operator_cases import CASES, Case

ROUND_SECONDS = 0.004
# The largest error that passes, as a share of the largest output.
TOLERANCES = {"float16": 2e-3, "float32": 1e-4, "float64": 1e-6}
# Dimensions of 0 leave each capacity at its default.
CALLER = """#include "net.h"
static size_t dims[16];
size_t workspace_bytes(void) { return net_workspace_bytes_v(dims); }
int repeat(void *workspace, void **tensors, int times) {
    int status = 0;
    while (!status && times--)
        status = net_run_v(workspace, NULL, dims, tensors);
    return status;
}"""


@dataclass
class Row:
    name: str
    ours: float
    theirs: float
    error: float
    is_right: bool

    @property
    def speed_up(self) -> float:
        return self.theirs / self.ours


def build(case: Case, args: argparse.Namespace) -> Any:
    model, _ = case.model()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "net.onnx").write_bytes(model.SerializeToString())
        command = [args.onnxcc, folder / "net.onnx", "-o", folder / "net.c"]
        subprocess.run([*command, "--target", args.target], check=True, stdout=subprocess.DEVNULL)
        (folder / "repeat.c").write_text(CALLER)
        flags = shlex.split(args.cflags) if args.cflags else compiler_flags(args.target)
        files = ["-shared", "-fPIC", "-I.", "net.c", "repeat.c", "-lm", "-o", "net.so"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, *files], check=True, cwd=folder)
        return ctypes.CDLL(str(folder / "net.so"))


def is_close(got: Array, expected: Array) -> bool:
    if expected.dtype.name in TOLERANCES:
        return relative_error(got, expected) <= TOLERANCES[expected.dtype.name]
    # A quantised result may be rounded to its neighbour.
    slack = 1 if expected.dtype == np.uint8 else 0
    return bool(np.abs(got.astype(np.int64) - expected).max(initial=0) <= slack)


def measure(case: Case, library: Any, rounds: int) -> Row:
    model, drawn = case.model()
    inputs = {name: on_cache_line(x) for name, x in drawn.items()}
    session = open_session(model.SerializeToString(), 1)
    expected = session.run(None, inputs)
    # An output whose size depends on data needs room for the most that it could hold.
    most = max(x.size * x.ndim for x in inputs.values())
    rooms = [on_cache_line(np.zeros(max(y.size, most), y.dtype)) for y in expected]
    library.workspace_bytes.restype = ctypes.c_size_t
    workspace = on_cache_line(np.zeros(library.workspace_bytes(), np.uint8))
    sides = [
        repeat_library(library, workspace, [*inputs.values(), *rooms]),
        repeat_session(session, inputs),
        repeat_empty_session(),
    ]
    times = [int(ROUND_SECONDS / seconds_each(side, 1)) + 1 for side in sides]
    timed = [list(map(seconds_each, sides, times)) for _ in range(rounds)]
    ours, theirs, overhead = map(min, zip(*timed, strict=True))
    outputs = [room[: y.size].reshape(y.shape) for room, y in zip(rooms, expected, strict=True)]
    error = max(map(relative_error, outputs, expected))
    return Row(case.name, ours, theirs - overhead, error, all(map(is_close, outputs, expected)))


def print_table(rows: list[Row]) -> None:
    print("| operator | onnxcc, µs | ONNX Runtime, µs | speed-up | error |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for row in sorted(rows, key=lambda row: row.speed_up):
        times = f"{row.ours * 1e6:.1f} | {row.theirs * 1e6:.1f} | {row.speed_up:.2f}"
        print(f"| {row.name} | {times} | {row.error:.0e} |")
    print(f"| geometric mean | | | {statistics.geometric_mean(r.speed_up for r in rows):.2f} | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="regular expressions; by default, every case")
    parser.add_argument("--onnxcc", default=ROOT / "build/bin/onnxcc")
    parser.add_argument("--target", default="native")
    parser.add_argument("--cflags", help="in place of the target's, as in --cflags=-O2")
    parser.add_argument("--rounds", type=int, default=9, help="of timing for each case")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="builds at a time")
    args = parser.parse_args()

    cases = [case for case in CASES if re.search("|".join(args.names), case.name)]
    if not cases:
        parser.error("no case has such a name")
    onnxruntime.set_default_logger_severity(3)
    with ThreadPoolExecutor(args.jobs) as pool:
        libraries = list(pool.map(lambda case: build(case, args), cases))
    rows = [measure(*each, args.rounds) for each in zip(cases, libraries, strict=True)]
    print_table(rows)
    if wrong := [row.name for row in rows if not row.is_right]:
        raise SystemExit(f"These differ from ONNX Runtime: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
