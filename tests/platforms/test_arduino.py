"""--arduino gives a library that Arduino's own tools build, with its example sketch."""

from pathlib import Path

import numpy as np
import pytest

from support import onnxcc, parse_model, random
from support.program import execute, save_model

# Its tensors' names are Arduino's own, and its weights do not fit the Uno's RAM.
MODEL = parse_model(
    """g (float[1,64] input, float[1,16] memory) => (loop, best, next) {
        h = Gemm(input, w)  next = Add(h, memory)  loop = Softmax(next)
        best = ArgMax<axis = 1>(loop) }""",
    w=random(64, 16),
)
HARDWARE = ["-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"]


def test_the_sketch_builds_for_an_uno_and_runs():
    options = ["--arduino", "--program-memory", "--state", "memory=next"]
    onnxcc(save_model(MODEL), "-o", "libraries/My-Model/", *options)
    assert "name=My_Model\n" in Path("libraries/My-Model/library.properties").read_text()
    Path("built").mkdir()
    folders = ["-libraries", Path("libraries").resolve(), "-build-path", Path("built").resolve()]
    # Debian's core for AVR uses a macro that its own compiler hides from C++.
    flags = ["-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"]
    sketch = Path("libraries/My-Model/examples/Run/Run.ino")
    # simavr stops at a sleep without interrupts.
    stop = 'Serial.flush(); cli(); SMCR = 1; asm("sleep");'
    sketch.write_text(sketch.read_text().replace("delay(1000);", stop))
    board = ["-tools", "/usr/bin", "-fqbn", "arduino:avr:uno"]
    execute("arduino-builder", *HARDWARE, *folders, *flags, *board, sketch.resolve())
    done = execute("simavr", "-m", "atmega328p", "-f", 16_000_000, "built/Run.ino.elf")
    assert " 0.0625" * 16 in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("graph", "options", "said"),
    [
        ("g (float[n] x) => (y) { y = Add(x, k) }", [], "needs fixed shapes, but 'n'"),
        ("g (float[2] x) => (y) { y = Add(x, k) }", ["--weights", "embed"], "leave out --weights"),
    ],
)
def test_refusals_leave_no_folder(graph, options, said):
    model = save_model(parse_model(graph, k=np.float32([1])))
    done = onnxcc(model, "-o", "Library", "--arduino", *options, status=None)
    assert done.returncode and said in done.stderr and not Path("Library").exists()
