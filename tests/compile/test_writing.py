"""A compilation that cannot finish leaves the earlier files whole, and nothing beside them."""

import os
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import onnx
import pytest
from onnx import helper

from support import BUILD, compile_model, make_model, onnxcc, parse_model, random
from support.program import SANITIZE, execute, save_model

GRAPH = "g (float[n,500] x) => (y) { y = Mul(x, w) }"


def files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


@pytest.fixture
def earlier(in_own_folder):
    onnxcc(*arguments(parse_model(GRAPH, w=random(500))))
    return files()


def arguments(model):
    return [save_model(model), "-o", "out/net.c", "--weights", "embed", "--depfile", "out/net.d"]


def start(model, *wrapper, **how):
    command = [*wrapper, BUILD / "bin/onnxcc", *arguments(model)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **how)


def error_of(process):
    said = process.communicate()[1]
    assert process.returncode == 1, said
    return said


def long_chain(length):
    nodes = [helper.make_node("Softmax", [f"t{i}"], [f"t{i + 1}"]) for i in range(length)]
    return make_model(nodes, {"t0": random(100)})


def test_no_room(earlier):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))  # only the weights fit

    other = parse_model(GRAPH, w=random(500, seed=1))
    assert "cannot write out/net." in error_of(start(other, preexec_fn=limit_files))
    assert files() == earlier


def test_a_read_only_folder(earlier):
    Path("out").chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    if execute(*as_a_user, "test", "!", "-w", "out", status=None).returncode:
        pytest.skip("permissions do not bind this user")
    assert "Permission denied" in error_of(start(long_chain(1), *as_a_user))
    assert files() == earlier


def is_writing(process):
    try:
        opened = [path.readlink() for path in Path(f"/proc/{process.pid}/fd").iterdir()]
    except OSError:
        return False
    return any(path.parent == Path("out").resolve() for path in opened)


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupt(earlier, interrupt):
    model = long_chain(3000)
    model.graph.node.add(op_type="Mul", input=["t3000", "w"], output=["y"])
    model.graph.initializer.append(onnx.numpy_helper.from_array(random(100), "w"))
    model.graph.output[0].name = "y"
    process = start(model, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None and not is_writing(process):
        time.sleep(0.001)
    process.send_signal(interrupt)
    process.communicate()
    if process.returncode == 0:
        pytest.skip("it had finished")
    assert process.returncode == -interrupt
    assert files() == earlier


@pytest.mark.skipif(SANITIZE, reason="the sanitizer needs terabytes of addresses")
def test_running_out_of_memory(earlier):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (40 << 20, 40 << 20))

    assert "out of memory" in error_of(start(long_chain(10_000), preexec_fn=limit_memory))
    assert files() == earlier


@pytest.mark.parametrize("position", [0, 8, 12, 16, 24])
def test_the_weights_header_is_as_documented_and_all_of_it_counts(position):
    compiled = compile_model(parse_model(GRAPH, w=random(500)), "--weights", "external")
    path = compiled.path.with_suffix(".bin")
    weights = bytearray(path.read_bytes())
    assert struct.unpack_from("<8sII8xQ", weights) == (b"ONNXCCW\0", 1, 0x01020304, len(weights))
    weights[position] ^= 1
    path.write_bytes(weights)
    assert "weights" in compiled.run_error([random(1, 500)])


def with_data_in(location):
    model = parse_model(GRAPH, w=random(500))
    onnx.save(model, "m.onnx", save_as_external_data=True, location=location)
    return ["m.onnx", "-o", "m.c", "--depfile", "m.d"]


@pytest.mark.parametrize("location", ["w!=touch ran", "$(shell touch ran).data", "lr=0.1", "%"])
def test_a_data_files_name_is_no_command_in_a_depfile(location):
    onnxcc(*with_data_in(location))
    Path("Makefile").write_text("m.c:\n\tfalse\n-include m.d\n")
    execute("make", "-n")
    assert not Path("ran").exists()


@pytest.mark.parametrize("odd", [f"a{c}b" for c in " #$:|=%*?('"] + ["a[b]"])
def test_make_tracks_files_with_odd_names(odd):
    Path("ab.onnx").touch()  # which a wildcard would match
    model = save_model(parse_model(GRAPH, w=random(500))).rename(f"{odd}.onnx")
    onnxcc(model, "-o", f"{odd}.c", "--depfile", "m.d")
    Path("Makefile").write_text("%.c:\n\ttrue\n-include m.d\n")
    goal = [] if "=" in odd else [f"{odd}.c"]  # the default is the same, and is no assignment
    later = time.time() + 100
    os.utime("ab.onnx", (later, later))
    execute("make", "-q", *goal, status=0)
    os.utime(model, (later, later))
    execute("make", "-q", *goal, status=1)


def test_a_name_that_make_cannot_quote_is_refused():
    assert "parenthesis" in onnxcc(*with_data_in("w(1)"), status=1).stderr
    assert "semicolon" in onnxcc(*with_data_in("w;touch ran"), status=1).stderr
