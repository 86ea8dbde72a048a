"""No command destroys what it reads, and outputs may be links or pipes."""

import fcntl
import os
import subprocess
import time
from pathlib import Path

import onnx
import pytest

from support import BUILD, onnxcc, parse_model, random
from support.data import run_c, save_data
from support.program import execute

GRAPH = "g (float[500] x) => (float[500] y) { y = Mul(x, w) }"


@pytest.fixture(autouse=True)
def model_and_data(in_own_folder):
    model = parse_model(GRAPH, w=random(500), spare=random(500, seed=1))
    save_data(model, {"x": random(500, seed=2)}).rename("data")
    for tensor, location in zip(model.graph.initializer, ["m.bin", "spare"], strict=True):
        onnx.external_data_helper.set_external_data(tensor, location)
    onnx.save(model, "m.onnx")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def start(*arguments):
    command = [BUILD / "bin/onnxcc", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("mode", ["embed", "external"])
@pytest.mark.parametrize("source", ["m.c", "new/../m.c"])
def test_the_weights_make_way_for_the_models_own(mode, source):
    before = files()
    for _ in range(2):
        assert "m.weights.bin" in onnxcc("m.onnx", "-o", source, "--weights", mode).stdout
    assert before.items() <= files().items()
    assert '#define M_WEIGHTS_FILE "m.weights.bin"' in Path("m.h").read_text()
    onnxcc("verify", "m.c", "--data", "data")


def test_the_assembler_does_not_take_the_models_data_from_the_current_folder():
    onnxcc("m.onnx", "-o", "out/m.c", "--weights", "embed", "--self-test", "data")
    main = """#include "m.h"
        int main(void) { static m_self_test_workspace memory; return m_self_test(&memory); }"""
    run_c(main, "-Iout", "out/m.c")


def test_only_earlier_weights_are_replaced():
    Path("net.bin").write_text("firmware")
    Path("net.weights.bin").write_text("more")
    assert "net.weights2.bin" in onnxcc("m.onnx", "-o", "net.c", "--weights", "embed").stdout
    assert Path("net.bin").read_text() == "firmware"
    Path("net.weights2.bin").replace("net.bin")
    assert "net.bin" in onnxcc("m.onnx", "-o", "net.c", "--weights", "embed").stdout


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "output", "victim"),
    [
        ("m.onnx -o n.c", "n.c", "m.onnx"),
        ("m.onnx -o n.c", "n.h", "spare"),
        ("m.onnx -o n.c --depfile n.d", "n.d", "m.bin"),
        ("m.onnx -o n.c --self-test data", "n.h", "data/output_0.pb"),
        ("m.onnx -o n.c --no-default-plugins --plugin-dir .", "n.h", "mul.so"),
        ("inspect m.onnx --html page", "page", "m.onnx"),
        ("run m.onnx --inputs data --outputs .", "output_0.pb", "data/input_0.pb"),
    ],
)
def test_no_output_replaces_an_input(command, output, victim, link):
    Path("mul.so").write_bytes((BUILD / "lib/onnxcc/plugins/mul.so").read_bytes())
    link(victim, output)
    before = files()
    assert "which this command reads" in onnxcc(*command.split(), status=1, CFLAGS="-O0").stderr
    assert files() == before


def test_two_outputs_cannot_be_one_file():
    assert "one file" in onnxcc("m.onnx", "-o", "n.c", "--depfile", "./n.h", status=1).stderr


def test_links_and_pipes_are_written_through():
    onnxcc("m.onnx", "-o", "plain/n.c")
    Path("n.h").symlink_to("elsewhere/header")
    os.mkfifo("n.c")
    process = start("m.onnx", "-o", "n.c", "--depfile", "/dev/stdout")
    assert Path("n.c").read_text() == Path("plain/n.c").read_text()
    assert process.communicate()[0].startswith("n.c:") and process.returncode == 0
    assert Path("n.c").is_fifo() and Path("n.h").is_symlink()
    assert Path("elsewhere/header").read_text() == Path("plain/n.h").read_text()


def test_a_pipes_reader_that_leaves_is_an_error():
    onnx.save(parse_model(GRAPH.replace("500", "20000"), w=random(20000)), "large.onnx")
    os.mkfifo("n.c")
    process = start("large.onnx", "-o", "n.c")
    Path("n.c").open().close()
    assert "Broken pipe" in process.communicate()[1] and not Path("n.h").exists()


def test_compilations_take_turns_to_put_their_files_in_place():
    folder = os.open(".", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    process = start("m.onnx", "-o", "n.c")
    while process.poll() is None and len(list(Path().glob(".onnxcc-*"))) < 2:
        time.sleep(0.01)
    time.sleep(0.1)
    assert not Path("n.h").exists()
    os.close(folder)
    process.communicate()
    assert process.returncode == 0 and Path("n.h").exists()


def test_another_compilations_header_stops_the_build():
    onnxcc("m.onnx", "-o", "n.c")
    onnxcc("m.onnx", "-o", "other/n.c", "--io-in-workspace")
    Path("other/n.h").replace("n.h")
    assert "n.h is stale" in execute("cc", "-fsyntax-only", "n.c", status=1).stderr


@pytest.mark.parametrize("victim", ["m.onnx", "m.bin"])
def test_a_file_that_shrinks_while_it_is_read(victim):
    """The self-test's input is a pipe, which holds the compiler up once it has mapped the model."""
    given = Path("data/input_0.pb")
    content = given.read_bytes()
    given.unlink()
    os.mkfifo(given)
    process = start("m.onnx", "-o", "n.c", "--self-test", "data")
    with given.open("wb") as pipe:
        os.truncate(victim, 0)
        pipe.write(content)
    assert f"{victim} was truncated or changed" in process.communicate()[1]
    assert process.returncode == 1 and not Path("n.c").exists()
