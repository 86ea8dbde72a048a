"""`onnxcc.compile`, keywords as options, and the C compiler."""

import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import onnxcc
from support import parse_model, random
from support.program import execute, save_model
from support.program import onnxcc as command_line

MODEL = parse_model(
    """g (float[n,m] x, float[k,2] z, int64[2] s) => (y, u) {
        a = Relu(x)  b = Neg(a)  y = Abs(b)  u = Tile(z, s)
    }"""
)


def test_keywords_are_the_command_lines_options():
    path = save_model(MODEL)
    summary = onnxcc.compile(
        path,
        Path("ours/m.c"),
        dim={"n": 3, "m": (1, 9)},
        input_shape={"z": ("rows", 2)},
        const={"s": np.array([1, 2])},
        outputs_only=["y", "u"],
        keep=["a", "b"],
        target="generic",
        O0=True,
        io_in_workspace=False,
        name=None,
    )
    options = "--dim n=3 --dim m=1..9 --input-shape z=rows,2 --const s=1,2 --outputs-only y,u"
    options += " --keep a --keep b --target generic -O0"
    said = command_line(path, "-o", "theirs/m.c", *options.split()).stdout
    assert summary == said.replace("theirs", "ours")
    for name in ("m.c", "m.h"):
        assert Path("ours", name).read_text() == Path("theirs", name).read_text()


def test_a_refusal_has_the_command_lines_message():
    path = save_model(parse_model("g (float[2] x) => (y) { y = own.Absent(x) }", {"own": 1}))
    with pytest.raises(onnxcc.Error) as raised:
        onnxcc.load(path)
    assert command_line(path, "-o", "m.c", status=1).stderr == f"onnxcc: error: {raised.value}\n"


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (MODEL, {"traget": "avx2"}, "did you mean '--target'?"),
        (MODEL, {"dim": {"n": -1}}, "not 'n=-1'"),
        (MODEL, {"target": True}, "--target needs a value"),
        (MODEL, {"seconds": 1}, "--seconds is not an option for compiling"),
        (MODEL, {"name": "a\0b"}, "NUL"),
        (MODEL, {"cc": "absent"}, "cannot start the C compiler, absent"),
        (b"no model", {}, "the model"),
        ("absent.onnx", {}, "cannot open absent.onnx: No such file"),
        ("absent.so", {}, "absent.so"),
    ],
)
def test_refusals(model, options, words):
    with pytest.raises(onnxcc.Error, match=re.escape(words)):
        onnxcc.load(model, **{"target": "generic", **options})


def test_warnings_come_from_the_cache_too():
    Path("empty").mkdir()
    for _ in range(2):
        with pytest.warns(onnxcc.ModelWarning, match="has no module"):
            onnxcc.load(MODEL, plugin_dir=Path("empty"), target="generic")


def test_with_no_compiler_zig_is_taken_or_named(monkeypatch):
    model, x = parse_model("g (float[n] x) => (y) { y = Neg(x) }"), random(3)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("CFLAGS", "")
    assert (onnxcc.load(model).run(None, {"x": x})[0] == -x).all()
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(onnxcc.Error, match=re.escape("pip install 'onnxcc[cc]'")):
        onnxcc.load(model)


def test_a_long_build_shows_progress_and_can_be_interrupted():
    Path("tmp").mkdir()
    script = f"import onnxcc; onnxcc.load('{save_model(MODEL)}', cc='sh -c \"exec sleep 100\"')"
    screen, terminal = pty.openpty()
    child = subprocess.Popen(
        [sys.executable, "-c", script], stderr=terminal, env={**os.environ, "TMPDIR": "tmp"}
    )
    os.close(terminal)
    shown = b""
    while b"onnxcc: model.onnx: running the C compiler" not in shown:
        shown += os.read(screen, 1000)
    child.send_signal(signal.SIGINT)
    assert child.wait(20) == -signal.SIGINT and not os.listdir("tmp")


def test_the_module_starts_the_program():
    assert (
        execute(sys.executable, "-m", "onnxcc", "--version").stdout.split()[1] == onnxcc.__version__
    )
