"""The command line itself: help, usage errors, streams and colour."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT, onnxcc


def test_version():
    assert re.fullmatch(r"onnxcc \d+\.\d+\.\d+\n", onnxcc("--version").stdout)


def test_every_option_in_the_help_is_in_the_docs():
    options = set(re.findall(r"(?<= )--?[a-zA-Z][\w-]*", onnxcc("--help").stdout))
    docs = (ROOT / "docs/cli.md").read_text()
    assert {"--dim", "-O0", "--json"} <= options
    assert [option for option in options if option not in docs] == []


def test_each_command_has_its_own_help():
    said = onnxcc("bench", "--help").stdout
    assert said.startswith("Usage: onnxcc bench MODEL") and "\n  onnxcc bench " in said
    assert "--seconds" in said and "--dim" in said and "--self-test" not in said
    assert said == onnxcc("help", "bench").stdout
    assert "--dim" not in onnxcc("ops", "-h").stdout
    assert "'onnxcc ops --help'" in onnxcc("ops", "--dim", "n=1", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "no model"),
        ("m.onnx", "needs -o"),
        ("m.onnx -o", "-o needs a path"),
        ("m.onnx -o m.cpp", "NAME.c"),
        ("rnu m.onnx", "expected a command"),
        ("m.onnx --traget avx2", "did you mean '--target'?"),
        ("m.onnx --plugin=x", "did you mean '--plugin-dir'?"),
        ("m.onnx --dim", "--dim needs a value"),
        ("m.onnx --dim n", "NAME=N"),
        ("m.onnx --dim n=-1", "not 'n=-1'"),
        ("m.onnx --dim n=1..", "NAME=LOW..HIGH"),
        ("m.onnx --dim n=2147483648", "2147483647"),
        ("m.onnx --dim n=9..2", "lower bound first"),
        ("m.onnx --dim n=1 --dim=n=2", "'n' is given a value twice"),
        ("m.onnx --input-shape x=1x", "INPUT=1x3"),
        ("m.onnx --input-shape x=1" + "x1" * 16, "at most 16"),
        ("m.onnx --const x=", "INPUT=VALUE"),
        ("m.onnx --name my-net", "a C identifier"),
        ("m.onnx --threads 0", "from 1 to 1024"),
        ("m.onnx --weights big", "auto, source, numbers, embed, external or swappable"),
        ("m.onnx --json", "not an option of 'onnxcc MODEL'"),
        ("ops -O0", "not an option of 'onnxcc ops'"),
        ("ops --json=yes", "takes no value"),
        ("ops m.onnx n.onnx", "takes no further file"),
        ("ops --kind layers", "operators, fusions, targets"),
        ("m.onnx --plugin-option sram", "NAME=VALUE"),
        ("manual m.onnx", "takes no file"),
        ("run m.c --inputs in", "needs --outputs"),
        ("run m.c --outputs out --dim n=1", "already compiled"),
    ],
)
def test_usage_errors(arguments, words):
    done = onnxcc(*arguments.split(), status=2)
    assert done.stderr.startswith("onnxcc: error: ") and words in done.stderr
    assert done.stdout == "" and not os.listdir()


def test_a_full_standard_output_is_an_error():
    with Path("/dev/full").open("w") as full:
        assert subprocess.run([BUILD / "bin/onnxcc", "--help"], stdout=full).returncode == 1


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([BUILD / "bin/onnxcc"], stderr=terminal, env=environment)
    assert (b"\033[" in os.read(screen, 1000)) == coloured
