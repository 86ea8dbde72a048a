#!/usr/bin/env python3
"""Compares the speed of generated code with ONNX Runtime's, and prints a Markdown table.

A case is a folder with model.onnx and test_data_set_0/input_N.pb. Both sides run in this process
in alternating rounds, so that other load on the machine slows them alike.
"""

import argparse
import ctypes
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
ROUND_SECONDS = 0.05
LEAST_ROUNDS = 9
ARCHITECTURES = {"avx2": "haswell", "avx512": "skylake-avx512", "x86-64": "x86-64"}
# Independent chains of multiply-adds in the widest vectors, enough to hide their latency.
PEAK = """#if defined(__AVX512F__)
typedef float wide __attribute__((vector_size(64)));
#elif defined(__AVX__)
typedef float wide __attribute__((vector_size(32)));
#else
typedef float wide __attribute__((vector_size(16)));
#endif
enum { CHAINS = 12, STEPS = 100000 };
volatile wide factor, sink;
const double operations = 2.0 * CHAINS * STEPS * sizeof(wide) / sizeof(float);
void repeat(int times) {
    wide sums[CHAINS], x = factor;
    for (int i = 0; i < CHAINS; i++)
        sums[i] = sink;
    for (long step = 0; step < (long)times * STEPS; step++)
        _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) sums[i] = sums[i] * x + x;
    for (int i = 0; i < CHAINS; i++)
        sink = sums[i];
}"""

Array = NDArray[Any]
Repeat = Callable[[int], None]


@dataclass
class Result:
    ours: float
    theirs: float
    error: float
    workspace_bytes: int
    operations: float


def on_cache_line(like: Array) -> Array:
    room = np.empty(like.nbytes + 64, np.uint8)
    copy = room[-room.ctypes.data % 64 :][: like.nbytes].view(like.dtype).reshape(like.shape)
    copy[...] = like
    return copy


def open_session(model: Path | bytes, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Otherwise its threads would go on spinning during our rounds.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def repeat_session(session: Any, inputs: dict[str, Array]) -> Repeat:
    binding = session.io_binding()
    for name, x in inputs.items():
        binding.bind_cpu_input(name, x)
    for output, y in zip(session.get_outputs(), session.run(None, inputs), strict=True):
        binding.bind_ortvalue_output(output.name, onnxruntime.OrtValue.ortvalue_from_numpy(y))

    def repeat(times: int) -> None:
        for _ in range(times):
            session.run_with_iobinding(binding)

    return repeat


def repeat_empty_session() -> Repeat:
    """What Python and the bindings add to each of ONNX Runtime's runs."""
    text = '<ir_version: 8, opset_import: ["": 17]> g (float[1] x) => (float[1] y) {y = Neg(x)}'
    session = open_session(onnx.parser.parse_model(text).SerializeToString(), 1)
    return repeat_session(session, {"x": np.zeros(1, np.float32)})


def model_options(inputs: dict[str, Array], args: argparse.Namespace) -> list[str]:
    options = ["--target", args.target, "--threads", str(args.threads)]
    options += ["--precision", args.precision]
    for name, x in inputs.items():
        if x.ndim:
            options += ["--input-shape", f"{name}={'x'.join(map(str, x.shape))}"]
    return options


def operations_in(model: Path, inputs: dict[str, Array], args: argparse.Namespace) -> float:
    command = [args.onnxcc, "inspect", model, "--json", *model_options(inputs, args)]
    facts = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return 2 * float(facts["macs"])


def peak_operations_a_second() -> float:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O3", "-march=native", "-ffp-contract=fast", "-shared", "-fPIC"]
        command = [os.environ.get("CC", "cc"), *flags, "-xc", "-", "-o", f"{folder}/peak.so"]
        subprocess.run(command, input=PEAK, text=True, check=True)
        library = ctypes.CDLL(f"{folder}/peak.so")
    (seconds,) = median_seconds([library.repeat], 1)
    return ctypes.c_double.in_dll(library, "operations").value / seconds


def compiler_flags(target: str) -> list[str]:
    """The portable target is built as a new user would build it."""
    if target == "portable":
        return ["-O2"]
    return ["-O3", f"-march={ARCHITECTURES.get(target, 'native')}"]


def build(model: Path, inputs: dict[str, Array], tensors: int, args: argparse.Namespace) -> Any:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [args.onnxcc, model, "-o", folder / "net.c", *model_options(inputs, args)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        arguments = ", ".join(f"tensors[{i}]" for i in range(tensors))
        (folder / "repeat.c").write_text(f"""#include "net.h"
            const size_t workspace_bytes = NET_WORKSPACE_BYTES;
            int repeat(void *workspace, void **tensors, int times) {{
                int status = 0;
                while (!status && times--)
                    status = net_run(workspace, {arguments});
                return status;
            }}""")
        flags = [*compiler_flags(args.target), "-shared", "-fPIC"]
        flags += ["-fopenmp"] if args.threads > 1 else []
        files = ["-I.", "net.c", "repeat.c", "-lm", "-o", "net.so"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, *files], check=True, cwd=folder)
        return ctypes.CDLL(str(folder / "net.so"))


def repeat_library(library: Any, workspace: Array, tensors: list[Array]) -> Repeat:
    def repeat(times: int) -> None:
        if library.repeat(ctypes.c_void_p(workspace.ctypes.data), pointers, times):
            raise SystemExit("the generated code returned an error")

    pointers = (ctypes.c_void_p * len(tensors))(*(x.ctypes.data for x in tensors))
    return repeat


def seconds_each(repeat: Repeat, times: int) -> float:
    repeat(1)  # to get the caches back
    start = time.perf_counter()
    repeat(times)
    return (time.perf_counter() - start) / times


def median_seconds(sides: list[Repeat], seconds: float) -> list[float]:
    times = [int(ROUND_SECONDS / seconds_each(side, 1)) + 1 for side in sides]
    rounds: list[list[float]] = []
    end = time.perf_counter() + seconds
    while len(rounds) < LEAST_ROUNDS or time.perf_counter() < end:
        rounds.append(list(map(seconds_each, sides, times)))
    return [statistics.median(side) for side in zip(*rounds, strict=True)]


def relative_error(got: Array, expected: Array) -> float:
    """The largest difference, over the largest expected value."""
    difference = np.abs(got.astype(float) - expected.astype(float)).max(initial=0)
    return float(difference / np.abs(expected.astype(float)).max(initial=1e-30))


def measure(case: Path, args: argparse.Namespace) -> Result:
    session = open_session(case / "model.onnx", args.threads)
    inputs = {
        declared.name: on_cache_line(
            onnx.numpy_helper.to_array(onnx.load_tensor(case / f"test_data_set_0/input_{i}.pb"))
        )
        for i, declared in enumerate(session.get_inputs())
    }
    expected = session.run(None, inputs)
    outputs = [on_cache_line(np.zeros_like(y)) for y in expected]
    library = build(case / "model.onnx", inputs, len(inputs) + len(outputs), args)
    size = ctypes.c_size_t.in_dll(library, "workspace_bytes").value
    workspace = on_cache_line(np.zeros(size, np.uint8))
    generated = repeat_library(library, workspace, [*inputs.values(), *outputs])
    sides = [generated, repeat_session(session, inputs), repeat_empty_session()]
    ours, theirs, overhead = median_seconds(sides, args.seconds)
    error = max(map(relative_error, outputs, expected))
    operations = operations_in(case / "model.onnx", inputs, args)
    return Result(ours, theirs - overhead, error, size, operations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--onnxcc", default=ROOT / "build/bin/onnxcc")
    parser.add_argument("--target", default="native")
    parser.add_argument("--precision", default="model", help="on onnxcc's side")
    parser.add_argument("--threads", type=int, default=1, help="on both sides")
    parser.add_argument("--seconds", type=float, default=3, help="of timing for each case")
    args = parser.parse_args()

    peak = peak_operations_a_second() * args.threads
    print(f"The peak for floats is {peak / 1e9:.0f} GFLOP/s.\n")
    print("| model | onnxcc, ms | ONNX Runtime, ms | speed-up | of peak | workspace, KiB | error |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    ratios = []
    for case in args.cases:
        result = measure(case, args)
        ratios.append(result.theirs / result.ours)
        times = f"{result.ours * 1e3:.3g} | {result.theirs * 1e3:.3g} | {ratios[-1]:.2f}"
        share = result.operations / result.ours / peak
        rest = f"{share:.0%} | {result.workspace_bytes / 1024:.0f} | {result.error:.0e}"
        print(f"| {case.name} | {times} | {rest} |", flush=True)
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} | | | |")


if __name__ == "__main__":
    main()
