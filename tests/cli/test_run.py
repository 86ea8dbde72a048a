"""`onnxcc run`, on code written by hand so that these tests do not depend on the compiler."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, assert_same, onnxcc
from support.program import STRICT_FLAGS, load_outputs, save_inputs

X = np.float32([1, 2, 3])
COUNTS = np.int64([2, 0, 5])
WORDS = np.array(["né", ""], dtype=object)
EXPECTED = [np.repeat(X + 0.5, COUNTS), WORDS[::-1]]
SOURCE = Path("a folder; $(with) odd name/sample.c")


@pytest.fixture(autouse=True)
def sample(in_own_folder, monkeypatch):
    shutil.copytree(Path(__file__).with_name("written_by_hand"), SOURCE.parent)
    SOURCE.with_suffix(".bin").write_bytes(np.float32(0.5).tobytes())
    Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", "tmp")
    monkeypatch.delenv("CFLAGS", raising=False)


def run(inputs, status=0, **environment):
    folder = inputs if isinstance(inputs, Path) else save_inputs(inputs)
    arguments = ["run", SOURCE, "--inputs", folder, "--outputs", "out/new"]
    done = onnxcc(*arguments, status=status, **environment)
    assert not os.listdir("tmp")
    assert Path("out").exists() == (status == 0)
    return done


def test_capacities_grow_and_strings_and_weights_arrive():
    assert "'y' float[7]" in run([X, COUNTS, WORDS]).stdout
    assert_same(load_outputs(Path("out/new")), EXPECTED)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_harness_is_strict_c99(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    flags = f"{STRICT_FLAGS} -pedantic -O2 '-DFROM_HEADER=two words'"
    assert run([X[:0], COUNTS[:0], WORDS], CC=f"env {compiler}", CFLAGS=flags).stderr == ""


def test_npy_inputs():
    folder = save_inputs([X])
    np.save(folder / "input_1.npy", COUNTS.astype(">i8"))
    np.save(folder / "input_2.npy", WORDS.astype(str))
    run(folder)
    assert_same(load_outputs(Path("out/new")), EXPECTED)


def test_npy_inputs_alone_give_npy_outputs():
    Path("in").mkdir()
    for i, each in enumerate([X, COUNTS, WORDS.astype(str)]):
        np.save(f"in/input_{i}.npy", each)
    run(Path("in"))
    assert sorted(os.listdir("out/new")) == ["output_0.npy", "output_1.npy"]
    assert_same(np.load("out/new/output_0.npy"), EXPECTED[0])
    assert np.load("out/new/output_1.npy").tolist() == ["", "né"]


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ([X, COUNTS], "no input_2.pb or input_2.npy, for the input 'words' string[2]"),
        ([X, COUNTS, WORDS, X], "4 input files, but the model has 3 inputs"),
        ([X.astype(float), COUNTS, WORDS], "is double[3], but the model's input is 'x' float[n]"),
        ([X, COUNTS, WORDS[:1]], "input_2.pb is string[1]"),
        ([X, COUNTS[:2], WORDS], "and n is 3 in"),
        ([np.tile(X, 3), COUNTS, WORDS], "with n in 0..8"),
        ([X, -COUNTS, WORDS], "a count is negative"),
        ([X, COUNTS << 40, WORDS], "passes its limit"),
    ],
)
def test_unsuitable_inputs(inputs, words):
    assert words in run(inputs, status=1).stderr


def test_weights_of_another_size():
    SOURCE.with_suffix(".bin").write_bytes(b"abc")
    assert "sample.bin has 3 bytes" in run([X, COUNTS, WORDS], status=1).stderr


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({"CC": "./no-compiler"}, "cannot start the C compiler"),
        ({"CFLAGS": "-O0"}, "built without the header's flags"),
        ({"CFLAGS": "-DFROM_HEADER -DOVERRUN -fsanitize=address"}, "heap-buffer-overflow"),
    ],
)
def test_failures_are_passed_on(environment, words):
    assert words in run([X, COUNTS, WORDS], status=1, **environment).stderr


def test_an_interrupt_leaves_nothing():
    Path("slow").write_text(f"#!/bin/sh\ntouch '{Path.cwd()}/started'\nexec sleep 60\n")
    Path("slow").chmod(0o700)
    command = [BUILD / "bin/onnxcc", "run", SOURCE, "--outputs", "out"]
    with subprocess.Popen(command, env={**os.environ, "CC": "./slow"}) as process:
        while not Path("started").exists() and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert not os.listdir("tmp")
