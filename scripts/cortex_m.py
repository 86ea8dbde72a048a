#!/usr/bin/env python3
"""Counts the instructions, RAM and code of one inference on emulated Cortex-M cores.

A case is a folder with model.onnx and test_data_set_0/, as in ONNX's test data. Other options go to
onnxcc. Needs arm-none-eabi-gcc and qemu-system-arm.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

ROOT = Path(__file__).resolve().parent.parent
BOARD = ROOT / "examples" / "firmware"
MACHINES = {"cortex-m4": "mps2-an386", "cortex-m55": "mps3-an547"}
ROUNDS = 1_000_000

# The stack is painted beforehand, and the deepest word that has changed shows how much was used.
MAIN = """#include "board.h"
#include "model.h"

static const unsigned char input[] = {%(input)s};
static model_workspace workspace;

static void say(uint32_t number) {
    board_print_number(number);
    board_print(" ");
}

int main(void) {
    enum { PAINTED = 4096, PAINT = 0x5ca1ab1e };
    for (size_t i = 0; i < sizeof input; i++)
        ((volatile unsigned char *)workspace.bytes)[%(input_offset)d + i] = input[i];
    volatile uint32_t *top;
    __asm__ volatile("mov %%0, sp" : "=r"(top));
    for (int i = 1; i <= PAINTED; i++)
        top[-i] = PAINT;

    const uint32_t before = board_ticks();
    const int status = RUN(&workspace);
    const uint32_t after = board_ticks();
    uint32_t rounds = %(rounds)d;
    __asm__ volatile("1: subs %%0, #1\\n bne 1b" : "+r"(rounds) : : "cc");
    const uint32_t later = board_ticks();
    int words = PAINTED;
    while (words > 0 && top[-words] == PAINT)
        words--;
    say(after - before), say(later - after), say(4 * words);
    for (int i = 0; i < %(output_bytes)d; i++)
        say(workspace.bytes[%(output_offset)d + i]);
    return status;
}
"""


@dataclass
class Tensor:
    """As the generated header describes it."""

    dtype: np.dtype[np.generic]
    count: int
    offset: int
    scale: float
    zero_point: int


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def tensors_in(header: str) -> list[Tensor]:
    macros = dict(re.findall(r"#define MODEL_(\w+) \(?([^\s)]+)", header))
    signature = re.search(r"int model_run\(void \*workspace,(.*?)\)", header, re.DOTALL)
    found = re.findall(r"(\w+?)(?:_t)? \*(\w+)", signature[1] if signature else "")
    return [
        Tensor(
            np.dtype("float32" if kind == "float" else kind),
            int(macros[f"{name.upper()}_COUNT"]),
            int(macros[f"{name.upper()}_OFFSET"]),
            float(macros.get(f"{name.upper()}_SCALE", "0").rstrip("f")),
            int(macros.get(f"{name.upper()}_ZERO_POINT", "0")),
        )
        for kind, name in found
    ]


def as_stored(real: np.ndarray[tuple[int, ...], np.dtype[np.float32]], tensor: Tensor) -> bytes:
    if not tensor.scale:
        return real.astype(tensor.dtype).tobytes()
    lowest = -128 if tensor.dtype == np.int8 else 0
    codes = np.rint(real / np.float32(tensor.scale)) + tensor.zero_point
    return bytes(np.clip(codes, lowest, lowest + 255).astype(tensor.dtype).tobytes())


def build(work: Path, flags: list[str], function: str) -> tuple[Path, int]:
    """Gives the program, and the bytes of its code and constants."""
    program = work / "program.elf"
    sources = [work / "main.c", work / "model.c", BOARD / "board.c"]
    linking = ["-nostartfiles", "-T", BOARD / "board.ld", "-Wl,--gc-sections", "-lm"]
    options = [f"-DRUN(w)={function}", "-ffunction-sections", "-fdata-sections", f"-I{BOARD}"]
    run("arm-none-eabi-gcc", *flags, *options, f"-I{work}", *sources, *linking, "-o", program)
    symbols = run("arm-none-eabi-nm", "-S", program)
    weights = sum(int(size, 16) for size in re.findall(r" (\w+) r (?:w_|model_weights)", symbols))
    sections = dict(re.findall(r"\.(text|rodata) +(\d+)", run("arm-none-eabi-size", "-A", program)))
    return program, sum(map(int, sections.values())) - weights


def measure(case: Path, target: str, arguments: argparse.Namespace, options: list[str]) -> str:
    data = [onnx.load_tensor(case / "test_data_set_0" / f"{n}_0.pb") for n in ("input", "output")]
    given, expected = map(numpy_helper.to_array, data)
    if given.ndim == 4:
        name = onnx.load(case / "model.onnx").graph.input[0].name
        given, options = given.transpose(0, 2, 3, 1), [*options, "--channels-last", name]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        options = [*options, "--target", target, "--io-in-workspace", "--weights", "source"]
        run(arguments.onnxcc, case / "model.onnx", "-o", work / "model.c", *options)
        header = (work / "model.h").read_text()
        source, result = tensors_in(header)
        places = {
            "input": ",".join(map(str, as_stored(given, source))),
            "input_offset": source.offset,
            "output_offset": result.offset,
            "output_bytes": result.count * result.dtype.itemsize,
        }
        (work / "main.c").write_text(MAIN % {**places, "rounds": ROUNDS})
        flags = [*re.findall(r'CFLAGS "(.*)"', header)[0].split(), arguments.optimise]
        _, bare = build(work, flags, "0")
        program, whole = build(work, flags, "model_run_in_place(w)")
        said = run(
            *f"qemu-system-arm -M {MACHINES[target]} -nic none -display none -monitor none".split(),
            *["-serial", "none", "-semihosting-config", "enable=on,target=native"],
            *["-icount", "shift=7,align=off,sleep=off", "-kernel", program],
        )
    ticks, calibration, stack, *output = map(int, said.splitlines()[-1].split())
    ours = np.frombuffer(bytes(output), result.dtype).astype(np.float32)
    real = (ours - result.zero_point) * (result.scale or 1)
    error = float(abs(real - expected.ravel()).max() / abs(expected).max())
    if not error <= arguments.tolerance:
        sys.exit(f"{case.name} on {target}: the output is off by {error:.2g} of its largest value")
    workspace = int(re.findall(r"WORKSPACE_BYTES (\d+)", header)[0])
    figures = [round(ticks * 2 * ROUNDS / calibration), workspace, stack, whole - bare]
    return f"| {case.name} | {target} | {' | '.join(f'{n:,}' for n in figures)} | {error:.2g} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--onnxcc", default=ROOT / "build/bin/onnxcc")
    parser.add_argument("--target", action="append", choices=MACHINES, help="default: both")
    parser.add_argument("--optimise", default="-O2", help="as in --optimise=-Os")
    parser.add_argument("--tolerance", type=float, default=0.08, help="of the largest output")
    arguments, options = parser.parse_known_args()
    print("| model | target | instructions | workspace | stack | code | error |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for target in arguments.target or MACHINES:
        for case in arguments.cases:
            print(measure(case, target, arguments, options), flush=True)


if __name__ == "__main__":
    main()
